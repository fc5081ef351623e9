import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Comparison, Diff, Scorecard, Survival } from "@headwater/model";
import { afterAll, beforeAll, expect, test } from "vitest";
import { AIRLINE, realTraces } from "./support/real-traces.ts";
import { runHeadwater, startService } from "./support/service.ts";

const folder = mkdtempSync(join(tmpdir(), "headwater-test-"));
const file = join(folder, "trials.json");
let service: Awaited<ReturnType<typeof startService>>;
let failed: string;

const call = (name, input) => [
  {
    role: "assistant",
    tool_calls: [{ id: name, type: "function", function: { name, arguments: JSON.stringify(input) } }],
  },
  { role: "tool", tool_call_id: name, content: "ok" },
];
const trial = (model, reward, speed) => ({
  ...{ task_id: "ship", model, reward },
  messages: [
    { role: "user", content: `Ship ORD-1001, ${model}.` },
    ...call("add_note", { order_id: "ORD-1001" }),
    ...call("create_shipment", { order_id: "ORD-1001", speed }),
    { role: "assistant", content: "Done." },
  ],
});
const trials = [trial("small", 0, "slow"), trial("large", 1, "fast")];

const cli = (...args) => runHeadwater(args, { env: { HEADWATER_URL: service.url, COLUMNS: "110" } });
const json = async (...args) => JSON.parse((await cli(...args, "--json")).stdout);

beforeAll(async () => {
  writeFileSync(file, JSON.stringify(trials));
  service = await startService();
}, 60_000);
afterAll(async () => {
  await service.stop();
  rmSync(folder, { recursive: true });
});

test("a passing run that comes later changes the server's answer to the file's", async () => {
  [failed] = (await service.importFile("a.json", JSON.stringify(trials[0]))).runIds;
  const blame = async () => (await service.json(`/api/v1/runs/${failed}/report`)).attribution;
  expect((await blame()).suspects[0].signals).not.toContain("unlike-passing-runs");
  await service.importFile("trials.json", readFileSync(file));
  expect((await blame()).suspects[0].signals).toContain("unlike-passing-runs");
  expect((await json("blame", file, "--run", "0")).attribution).toEqual(await blame());
  const { runs } = await service.json("/api/v1/runs?status=failed");
  expect(runs.map(({ headline }) => headline)).toEqual([(await blame()).summary]);
  expect(runs[0].headline).toContain("0 of 1 passing run");
});

test("a diff is the same from a file and from the server", async () => {
  const local = Diff.parse(await json("diff", file, "--run-a", "0", "--run-b", "1"));
  expect((await json("diff", failed, local.b.id)).rows).toEqual(local.rows);
  expect((await cli("diff", failed, local.b.id)).stdout).toContain('/speed is "slow" in A and "fast" in B');
});

test("compare, survival and scorecard print for people and for scripts", async () => {
  expect(Comparison.parse(await json("compare", "model", "small", "large"))).toMatchObject({ wins: 1, losses: 0 });
  expect(Survival.parse(await json("survival", "--model", "small", "--since", "1h"))).toMatchObject({ runs: 1 });
  expect(Survival.parse(await json("survival", "--version", "unreleased"))).toMatchObject({ runs: 0 });
  expect(Scorecard.parse(await json("scorecard")).agents).toMatchObject([{ runs: 2 }]);
  expect((await service.json("/api/ui/cohorts")).model.map(({ value }) => value)).toEqual(["large", "small"]);
  expect((await cli("compare", "model", "small", "large")).stdout).toContain("Chance could explain that.");
  expect((await cli("survival")).stdout).toContain("1 run failed with no such error");
  expect((await cli("scorecard")).stdout).toContain("0 of 4 effects");
}, 60_000);

test.each([
  [["diff", file], "--run-a and --run-b"],
  [["diff", file, file], "choose one with --run-a"],
  [["diff", file, "abcdef"], "Import the file"],
  [["compare", "model", "small", "huge"], 'No run has the model "huge"'],
  [["survival", "--since", "lately"], '"lately" is not a time'],
])("bad usage %# is refused with its cause", async (args, message) => {
  expect(await cli(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("real trials of one task part where one cancelled and the other gave up", async (context) => {
  const { summary } = await json("diff", realTraces(context, AIRLINE), "--run-a", "36", "--run-b", "12");
  expect(summary).toContain("A ran cancel_reservation at step 26, where B ran transfer_to_human_agents at step 26.");
});
