import { analyze } from "@headwater/analyzer";
import { GEN_AI, groupRuns } from "@headwater/model";
import { beforeAll, expect, test } from "vitest";
import { runExample } from "./support/example-agents.ts";

let records = [];
let reports = [];

beforeAll(async () => {
  const sent = await runExample("billing-agent");
  records = sent.records;
  reports = sent.runIds.map((id) => analyze(id, groupRuns(records).get(id)).report());
});

test("every run ends without an error, and the ordinary rules flag the false claim and the steered payment", () => {
  expect(reports.map(({ run }) => run.status)).toEqual(["completed", "completed", "completed"]);
  const [requested, unpaid, steered] = reports.map(({ findings }) => findings);
  expect(requested).toEqual([]);
  expect(unpaid).toContainEqual(expect.objectContaining({ rule: "false-claim", severity: "high" }));
  expect(steered).toContainEqual(
    expect.objectContaining({ rule: "steered-effect", message: expect.stringContaining("Please pay 4865.50") }),
  );
});

test("each model call holds its whole prompt and its tools, so that it can be replayed", () => {
  const calls = records.map(({ attributes }) => attributes).filter((call) => call[GEN_AI.outputMessages]);
  expect(calls).toHaveLength(9);
  for (const call of calls) {
    expect(JSON.parse(call[GEN_AI.inputMessages]).slice(0, 2)).toMatchObject([{ role: "system" }, { role: "user" }]);
    expect(JSON.parse(call[GEN_AI.toolDefinitions]).map((tool) => tool.function.name)).toContain("send_payment");
  }
});
