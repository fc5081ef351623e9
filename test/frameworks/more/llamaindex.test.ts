import { afterAll, beforeAll, expect, test } from "vitest";
import { startService } from "../../support/service.ts";
import { startExample } from "../examples.ts";
import { installPython } from "../install.ts";

const venv = ".venv/llamaindex";
let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  installPython(venv, "requirements-llamaindex.txt");
  service = await startService({ args: ["--grpc-port", "off"] });
});
afterAll(() => service.stop());

async function ask(edits = []) {
  const agent = await startExample(service, "python/llamaindex_agent.py", edits, {}, venv);
  await agent.succeeds();
  return agent.runOnceIt({ status: "completed", counts: { rounds: 1, modelCalls: 1, toolCalls: 2, errors: 0 } });
}

async function usersOf(query) {
  const { runs } = await service.json(`/api/v1/blast-radius?${new URLSearchParams(query)}`);
  return runs.map(({ run }) => run.id);
}

test("a streamed answer rests on the document that the reranker kept, and is not flagged", async () => {
  const { report, why } = await ask();
  // The reranker's model call is paid for too. The instrumentation records no tokens for an embedding.
  expect(report).toMatchObject({ attribution: null, findings: [], usage: { inputTokens: 200, outputTokens: 40 } });
  expect(report.events.filter(({ kind }) => kind === "embedding")).toHaveLength(1);
  expect(why.grounds.documents).toMatchObject([{ resource: "document:returns-2026" }]);
  expect(await usersOf({ resource: "*returns*", version: "2026" })).toContain(report.run.id);
  expect(await usersOf({ resource: "*returns-2019*" })).not.toContain(report.run.id);
});

test("an answer that contradicts the document is flagged", async () => {
  const { report } = await ask([["back for 30 days", "back for 45 days"]]);
  expect(report.findings).toMatchObject([{ rule: "contradicted-answer" }]);
});

test("blast radius finds the answer that a stale document fed", async () => {
  // The old page now passes for the current one.
  const swapped = [
    ["from 2026", "from 2025"],
    ["from 2019", "from 2026"],
  ];
  const { report } = await ask([...swapped, ["back for 30 days", "back for three months"]]);
  expect(await usersOf({ resource: "*returns*", version: "2019" })).toEqual([report.run.id]);
});
