import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BlastRadius, Facets, IncidentList, ResourceEdges, StepPage } from "@headwater/model";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { runHeadwater, startService } from "./support/service.ts";
import { otlpSpan, sendSpans, toolSpan } from "./support/spans.ts";

const HOUR = 3600;
const iso = (seconds) => new Date((1_700_000_000 + seconds) * 1000).toISOString();

/** A run that starts in the given hour. Each step is `[tool, input, output, attributes, error]`. */
function run(id, hour, agent, steps, attributes = {}) {
  const root = otlpSpan({
    at: hour * HOUR,
    seconds: 60,
    attributes: { "headwater.kind": "run", "headwater.run.id": id, "headwater.actor": agent, ...attributes },
  });
  const spans = steps.map(([name, input, output, attributes = {}, message], at) =>
    toolSpan(name, input, output, {
      traceId: root.traceId,
      parentSpanId: root.spanId,
      at: hour * HOUR + 2 * at + 1,
      attributes,
      status: message && { code: 2, message },
    }),
  );
  return [root, ...spans];
}

const prices = (access, version) => ({ [`headwater.${access}`]: JSON.stringify([{ id: "file:prices.csv", version }]) });
const publish = (id, hour, version, error) =>
  run(id, hour, "publisher", [["write_prices", {}, "ok", prices("writes", version), error]]);
const bill = (id, hour, version, total) =>
  run(id, hour, "biller", [
    ["send_greeting", { to: "all" }, "ok"],
    ["get_prices", {}, { total }, { ...prices("reads", version), "tool.version": `1.${hour}` }],
    ["create_invoice", { total }, { invoice: `INV-7041${hour}` }],
    ["send_invoice", { invoice: `INV-7041${hour}` }, "ok"],
    ["send_survey", { to: "=cmd()" }, "ok"],
  ]);
const charge = (hour, error) =>
  run(`charge-${hour}`, hour, "cashier", [["charge_card", {}, "", {}, error]], { "headwater.task": "checkout" });

const SPANS = [
  publish("publish-1", 0, "v1"),
  bill("bill-1", 1, "v1", 318.25),
  publish("publish-2", 2, "v2"),
  publish("publish-3", 3, "v3", "Disk is full"),
  bill("bill-2", 4, "v2", 1200.5),
  bill("bill-3", 5, undefined, 1200.5),
  ...[10, 11, 12, 13, 14, 15].map((hour) => charge(hour)),
  ...[16, 17, 18, 19, 20].map((hour) => charge(hour, `Gateway gw-${hour} timed out after ${hour}00 ms`)),
  run("notes", 30, "clerk", [["get_note", { q: "C:\\tmp 100%" }, "请给我退款。 أُرِيدُ اسْتِرْدَادَ المبلغ STRASSE Οδός"]]),
  run("unhappy", 31, "clerk", [["get_note", {}, "fine"]], { "headwater.run.status": "failed" }),
  run("leased", 32, "deployer", [
    [
      "grant",
      {},
      "",
      { "headwater.kind": "lease", "headwater.lease.id": "L1", "headwater.lease.scopes": '["deploy"]' },
    ],
    ["deploy", {}, "ok"],
    ["delete_cache", {}, "ok"],
  ]),
].flat();

let service: Awaited<ReturnType<typeof startService>>;
const get = (path, query = {}) => service.json(`/api/v1/${path}?${new URLSearchParams(query)}`);
const found = async (query) => (await get("runs", query)).runs.map(({ id }) => id);
const names = (steps) => steps.map(({ name }) => name);
const headwater = (...args) => runHeadwater([...args, "--url", service.url], { env: { COLUMNS: "110" } });

beforeAll(async () => {
  service = await startService();
  await sendSpans(service, SPANS);
  await sendSpans(service, SPANS);
  await vi.waitFor(async () => expect((await get("runs")).total).toBe(20), { timeout: 30_000 });
});
afterAll(() => service.stop());

test.each([
  [{ since: iso(4 * HOUR + 30), until: iso(10 * HOUR) }, ["bill-3", "bill-2"]],
  [{ since: "2h" }, []],
  [{ tool: "write_*", status: "completed" }, ["publish-2", "publish-1"]],
  [{ tool: "write.prices" }, []],
  [{ resource: "prices.csv", agent: "biller" }, ["bill-3", "bill-2", "bill-1"]],
  [{ task: "checkout", limit: 1 }, ["charge-20"]],
  [{ finding: "unauthorized-effect" }, ["leased"]],
  [{ text: "a_b" }, []],
  ...["退款", "استرداد", "straße", "ΟΔΟΣ", "c:\\TMP 100%"].map((text) => [{ text }, ["notes"]]),
])("runs are found by %j", async (query, ids) => {
  expect(await found(query)).toEqual(ids);
});

test("a facet leaves out its own filter, and the histogram holds each run once", async () => {
  const { total, facets, histogram } = Facets.parse(await get("facets", { agent: "cashier", status: "failed" }));
  expect(total).toBe(5);
  expect(facets.status).toEqual([
    { value: "completed", runs: 6 },
    { value: "failed", runs: 5 },
  ]);
  expect(facets.tool).toEqual([{ value: "charge_card", runs: 5 }]);
  expect(histogram.map(({ failed }) => failed).filter(Boolean)).toEqual([1, 1, 1, 1, 1]);
  expect(await get("facets", { agent: "nobody" })).toMatchObject({ total: 0, histogram: [] });
});

test("the ledger gives each effect once over its pages, and the same CSV by either way", async () => {
  const effects = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = StepPage.parse(await get("steps", { effect: true, agent: "biller", limit: 5, cursor }));
    effects.push(...page.steps.map(({ run, step }) => `${run.id}/${step}`));
    cursor = page.nextCursor;
  }
  expect(effects).toEqual([3, 2, 1].flatMap((bill) => [5, 4, 3, 1].map((step) => `bill-${bill}/${step}`)));
  const csv = await (await service.fetch("/api/v1/steps.csv?effect=true&agent=biller")).arrayBuffer();
  const { stdout } = await headwater("steps", "--effects", "--agent", "biller", "--csv");
  expect(stdout).toBe(Buffer.from(csv).toString());
  expect(stdout.trimEnd().split("\r\n")).toHaveLength(13);
});

test("steps are sliced across runs by resource and time", async () => {
  const { steps } = await get("steps", { resource: "file:prices.*", since: iso(HOUR), until: iso(3 * HOUR) });
  expect(steps.map(({ run, name }) => `${run.id} ${name}`)).toEqual(["publish-2 write_prices", "bill-1 get_prices"]);
});

test("failures that differ only in their values are one incident, apart from those with no clear cause", async () => {
  const list = IncidentList.parse(await get("incidents"));
  expect(list).toMatchObject({ runs: 20, failed: 7, unexplained: 1, omitted: 0 });
  expect(list.incidents.map(({ runs, signature }) => [runs, signature.detail])).toEqual([
    [5, "Gateway … timed out after … ms"],
    [1, "unauthorized-effect"],
    [1, "Disk is full"],
  ]);
  expect(list.leads).toMatchObject([{ runs: 1, completedAlike: 1, examples: [{ runId: "unhappy" }] }]);

  const [{ id, firstSeen, examples }] = list.incidents;
  expect(examples.map(({ runId }) => runId)).toEqual(["charge-20", "charge-19", "charge-18"]);
  expect(await found({ incident: id })).toHaveLength(5);
  expect((await get("incidents", { agent: "cashier" })).incidents).toMatchObject([{ id, trend: "rising" }]);
  const recent = await get("incidents", { incident: id, since: iso(19 * HOUR) });
  expect(recent.incidents).toMatchObject([{ id, runs: 2, firstSeen, trend: null }]);
  expect((await headwater("incidents")).stdout).toMatch(/5 runs: charge_card fails.*No clear cause.*1 of the 2 runs/s);
});

test("a blast radius tells effects that depend on a bad version from those that only came later", async () => {
  const radius = BlastRadius.parse(await get("blast-radius", { resource: "prices.csv", version: "v2" }));
  expect(radius).toMatchObject({ total: 1, unversioned: 1, runs: [{ run: { id: "bill-2" } }] });
  const [{ consumers, dependentEffects, laterEffects }] = radius.runs;
  expect([consumers, dependentEffects, laterEffects].map(names)).toEqual([
    ["get_prices"],
    ["create_invoice", "send_invoice"],
    ["send_survey"],
  ]);
  const { stdout } = await headwater("blast-radius", "--resource", "prices.csv", "--version", "v2");
  expect(stdout).toMatch(/Through step 2: step 4 \(send_invoice\).*Only later: step 5/s);
});

test.each([
  [{ value: "$1,200.50" }, ["bill-3: create_invoice,send_invoice", "bill-2: create_invoice,send_invoice"]],
  [{ tool: "get_prices", version: "1.1" }, ["bill-1: create_invoice,send_invoice"]],
  [{ lease: "L1" }, ["leased: deploy"]],
  [{ value: "never-seen-1" }, []],
])("the blast radius of %j", async (query, expected) => {
  const { runs } = await get("blast-radius", query);
  expect(runs.map((touched) => `${touched.run.id}: ${names(touched.dependentEffects)}`)).toEqual(expected);
});

test("a read is joined to the last write in another run that was not refused", async () => {
  const edges = async (id, way) =>
    ResourceEdges.parse(await get(`runs/${id}/resource-edges`))[way].map(
      ({ writer, reader, versions }) => `${writer.run.id} > ${reader.run.id} ${versions}`,
    );
  expect(await edges("bill-1", "incoming")).toEqual(["publish-1 > bill-1 same"]);
  expect(await edges("publish-2", "outgoing")).toEqual(["publish-2 > bill-2 same", "publish-2 > bill-3 unknown"]);
  expect(await edges("publish-3", "outgoing")).toEqual([]);
  const { stdout } = await headwater("resource-edges", "bill-2");
  expect(stdout).toContain("last written by step 1 (write_prices)");
  const [, writer] = / why (\w+@\S+)/.exec(stdout);
  const [byRef, byStep] = [
    await headwater("why", writer, "--json"),
    await headwater("why", "publish-2", "1", "--json"),
  ];
  expect([byRef.status, byRef.stdout]).toEqual([0, byStep.stdout]);
});

test.each([
  ["runs?since=soon", "is not a time"],
  ["incidents?since=1h&until=2h", "later than"],
  ["steps.csv?until=2026-02-30", "is not a time"],
  ["steps?cursor=x", "cursor"],
  ["blast-radius", "exactly one"],
  ["blast-radius?value=1&version=2", "A version goes with"],
])("%s is refused", async (path, words) => {
  const response = await service.fetch(`/api/v1/${path}`);
  expect([response.status, (await response.json()).detail]).toEqual([400, expect.stringContaining(words)]);
});

test("a changed policy rebuilds what was derived, and a run's own answers follow it", async () => {
  const folder = mkdtempSync(join(tmpdir(), "headwater-policy-"));
  const policy = join(folder, "policy.yaml");
  writeFileSync(policy, "authority: [charge_*]");
  const own = await startService({ env: { HEADWATER_POLICY: policy } });
  onTestFinished(() => own.stop().then(() => rmSync(folder, { recursive: true })));
  const permissions = (expected) =>
    vi.waitFor(
      async () =>
        expect((await own.json("/api/v1/steps")).steps.map(({ effect }) => effect.permission)).toEqual(expected),
      { timeout: 20_000 },
    );
  await sendSpans(own, charge(1));
  await permissions(["standing"]);
  await own.kill();
  writeFileSync(policy, "authority: [refund_*]");
  await own.start();
  await permissions(["missing"]);
  const { findings } = await own.json("/api/v1/runs/charge-1/report");
  expect(findings.map(({ rule }) => rule)).toContain("unauthorized-effect");
});
