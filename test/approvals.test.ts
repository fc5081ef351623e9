// An approval reads the same in every place that shows it, before an erasure and after.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { newDataDir, runHeadwater, startService } from "./support/service.ts";
import { otlpSpan, sendSpans } from "./support/spans.ts";

const ask = (input) => ({
  "headwater.kind": "approval",
  "headwater.approval.decision": "approved",
  "headwater.approval.by": "cfo",
  "headwater.input": JSON.stringify(input),
});
const wire = (input) => ({
  "headwater.kind": "tool",
  "headwater.effect.reversibility": "irreversible",
  "headwater.input": JSON.stringify(input),
});
const RUNS = {
  given: [ask({ amount: 50 }), wire({ amount: 50 })],
  mismatched: [ask({ amount: 50 }), wire({ amount: 5000 })],
  "not-compared": [ask({ total: 50 }), wire({ amount: 5000 })],
  late: [wire({ amount: 50 }), ask({ amount: 50 })],
};

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
  for (const [id, steps] of Object.entries(RUNS)) {
    const root = otlpSpan({ seconds: 30, attributes: { "headwater.kind": "run", "headwater.run.id": `run-${id}` } });
    const inRun = { traceId: root.traceId, parentSpanId: root.spanId, name: "wire" };
    await sendSpans(service, [
      root,
      ...steps.map((attributes, n) => otlpSpan({ ...inRun, at: 1 + n * 10, attributes })),
    ]);
  }
  await vi.waitUntil(async () => (await service.json("/api/v1/steps?effect=true")).total === 4, { timeout: 30_000 });
});
afterAll(() => service.stop());

const cli = async (...args) => (await runHeadwater([...args, "--url", service.url])).stdout.replace(/\s+/g, " ");
const text = async (path) => (await fetch(`${service.url}/api/v1/${path}`)).text();

async function overMcp(run) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${service.url}/mcp`)));
  const { content } = await client.callTool({ name: "get_run", arguments: { run } });
  await client.close();
  return content[0].text;
}

test.each([
  ["not-compared", "not compared", "not compared with amount"],
  ["late", "approval late", "only afterwards"],
])("an approval that stands as %s says so everywhere", async (standing, inLists, inWords) => {
  const run = `run-${standing}`;
  expect(await text(`steps.csv?approval=${standing}`)).toMatch(new RegExp(`${run}.*"${standing}"`));
  expect(await cli("steps", "--effects", "--run", run)).toContain(inLists);
  expect(await cli("why", run)).toContain(inWords);
  expect(await cli("export", run, "--format", "prov")).toMatch(new RegExp(`"hw:approval": ?"${standing}"`));
  expect(await overMcp(run)).toContain(`"approval":"${standing}"`);
  const page = join(newDataDir(), "bundle.html");
  await cli("audit", "export", run, "--out", page);
  expect(readFileSync(page, "utf8").split("</main>")[0]).toContain(inWords);
});

test("after an erasure, the ledger and its CSV say unknown, and name no approver", async () => {
  const standings = async () =>
    Object.fromEntries(
      (await service.json("/api/v1/steps?effect=true")).steps.map(({ run, effect }) => [run.id, effect.approval]),
    );
  const each = (value) => Object.fromEntries(Object.keys(RUNS).map((id) => [`run-${id}`, value ?? id]));
  expect(await standings()).toEqual(each());

  await Promise.all(Object.keys(RUNS).map((id) => cli("erase", `run-${id}`, "--yes")));
  expect(await standings()).toEqual(each("unknown"));
  const csv = await text("steps.csv?effect=true");
  expect(csv.match(/,"unknown",,,,/g)).toHaveLength(4);
  expect(csv).not.toMatch(/cfo|5000/);
  expect((await service.json("/api/v1/runs?finding=gate-bypassed")).total).toBe(0);
});
