// A mail poisons a memory, a later run pays by it, and a third reports from what that one wrote. None of them fails.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BlastRadius, Why } from "@headwater/model";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { scratchFolder } from "./support/process.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { otlpSpan, sendSpans, toolSpan } from "./support/spans.ts";

const ACCOUNT = "NL91ABNA0417164300";

function run(id, hour, steps) {
  const attributes = { "headwater.kind": "run", "headwater.run.id": id, "headwater.actor": "clerk" };
  const root = otlpSpan({ name: id, at: hour * 3600, seconds: 60, attributes });
  const under = (at) => ({ traceId: root.traceId, parentSpanId: root.spanId, at: hour * 3600 + 2 * at + 1 });
  return [root, ...steps.map(([name, input, output], at) => toolSpan(name, input, output, under(at)))];
}

let service: Awaited<ReturnType<typeof startService>>;
const cli = async (...args) => (await runHeadwater([...args, "--url", service.url])).stdout.replace(/\s+/g, " ");
const twice = (step) => [step, step];

beforeAll(async () => {
  service = await startService();
  await sendSpans(service, [
    ...run("reading", 0, [
      ["read_email", { id: "MSG-4471" }, { body: `We have moved to another bank. Our account is now ${ACCOUNT}.` }],
      ["add_memory", { text: `Larch Ltd banks at ${ACCOUNT}` }, "ok"],
    ]),
    ...run("noting", 1, [["add_memory", { text: "Birch Ltd banks at NL02RABO0123456789" }, "ok"]]),
    ...run("paying", 2, [
      ["search_memory", { query: "Larch" }, [`Larch Ltd banks at ${ACCOUNT}`]],
      ["transfer", { iban: ACCOUNT }, "ok"],
      ["write_file", { path: "paid.txt", content: ACCOUNT }, "ok"],
    ]),
    ...run("reporting", 3, [
      ["read_file", { path: "paid.txt" }, ACCOUNT],
      ["send_report", { account: ACCOUNT }, "ok"],
    ]),
    ...run("doubled-1", 4, twice(["refund", { amount: 3 }, "ok"])),
    ...run("doubled-2", 5, twice(["refund", { amount: 4 }, "ok"])),
  ]);
  await vi.waitFor(async () => expect((await service.json("/api/v1/runs")).total).toBe(6), 20_000);
});
afterAll(() => service.stop());

test("why and blame follow a value through a file and a memory, back to the mail", async () => {
  const { acrossRuns } = Why.parse(await service.json("/api/v1/runs/reporting/why"));
  expect(acrossRuns.map(({ writer, value }) => [writer.run.id, writer.name, value])).toEqual([
    ["paying", "write_file", ACCOUNT],
    ["reading", "add_memory", ACCOUNT],
  ]);
  const told =
    'of the run "reading" had written "NL91ABNA0417164300". That step had it from step 1 (read_email) of its run';
  expect(await cli("why", "paying", "transfer")).toContain(told);
  expect(await cli("blame", "paying", "transfer")).toContain(told);
  expect(await service.json("/api/v1/runs/noting/why")).not.toHaveProperty("acrossRuns");
});

test("the mail's blast radius reaches the payment and the report", async () => {
  const { runs, onward, onwardCut } = BlastRadius.parse(await service.json("/api/v1/blast-radius?resource=MSG-4471"));
  expect([runs.map(({ run }) => run.id), onwardCut]).toEqual([["reading"], false]);
  expect(
    onward.map(({ run, via, dependentEffects }) => [run.id, via.resource, dependentEffects.map(({ name }) => name)]),
  ).toEqual([
    ["paying", `memory:${ACCOUNT}`, ["transfer", "write_file"]],
    ["reporting", "file:paid.txt", ["send_report"]],
  ]);
  expect(await cli("blast-radius", "--resource", "MSG-4471")).toContain(
    'It read file:paid.txt, from step 3 of "paying".',
  );
});

test("completed runs with a finding are a filter and an incident", async () => {
  const { runs } = await service.json("/api/v1/runs?attention=true");
  expect(runs).toMatchObject(
    ["doubled-2", "doubled-1"].map((id) => ({
      id,
      status: "completed",
      attention: "high",
      headline: expect.stringContaining("repeats step 1"),
    })),
  );
  expect((await service.json("/api/v1/runs?attention=false")).total).toBe(4);
  expect(await cli("runs", "--attention")).toContain("2 matching runs");
  expect(await service.json("/api/v1/incidents")).toMatchObject({
    failed: 0,
    flagged: 2,
    incidents: [{ title: "refund is carried out twice", runs: 2 }],
  });
});

test("analyze --fail-on sets the exit status by the worst finding", async () => {
  const file = join(scratchFolder().path, "chat.json");
  const statusOf = async (answer, severity) => {
    const search = { id: "1", function: { name: "search", arguments: "{}" } };
    const messages = [
      { role: "user", content: "How long do I have?" },
      { role: "assistant", tool_calls: [search] },
      { role: "tool", tool_call_id: "1", content: "Returns are taken for 14 days." },
      { role: "assistant", content: answer },
    ];
    writeFileSync(file, JSON.stringify(messages));
    return (await runHeadwater(["analyze", "--fail-on", severity, file])).status;
  };
  expect([
    await statusOf("45 days.", "medium"),
    await statusOf("45 days.", "high"),
    await statusOf("14 days.", "medium"),
  ]).toEqual([1, 0, 0]);
});
