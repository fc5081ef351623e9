// From records, through the analyzer, to trends and to sorted and filtered lists.

import { analyze } from "@headwater/analyzer";
import { ATTR, isoTime, Trends } from "@headwater/model";
import { derivedRows } from "@headwater/store";
import { beforeAll, expect, test } from "vitest";
import { declared, nanos, tool } from "../analyzer/src/testing/spans.ts";
import { stamp } from "../store/src/testing/samples.ts";
import { temporaryEngine } from "../store/src/testing/temporary-store.ts";

const HOUR = 3_600_000;
const engine = temporaryEngine();

const call = (model, tokens, cost?, options = {}, more = {}) => [
  {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": model,
    "gen_ai.usage.input_tokens": tokens,
    "gen_ai.usage.output_tokens": tokens && tokens / 10,
    [ATTR.cost]: cost,
    ...more,
  },
  options,
];
const lookUp = (ms, more = {}, error?) => tool("get_order", { ms }, "ok", { ms, error }, more);
const pay = tool("pay_invoice", { id: "INV-1001" }, "ok");
const by = (agent, user?) => ({ [ATTR.actor]: agent, "user.id": user });

const RUNS = {
  mixed: declared(
    [call("big", 1000, 2, { ms: 900 }), lookUp(100, { tenant: "north", labels: ["a", "b"] }), call("small", 100, 0.25)],
    by("clerk", "kim"),
  ),
  "half-priced": declared([call("big", 2000, 4), call("own", 500), lookUp(300, {}, "down")], by("clerk", "lee")).map(
    (record) => ({ ...record, resource: { region: "eu=west", "service.version": "v2" } }),
  ),
  long: declared(
    [call("small", 100, 0.5), call("small", 200, 1, { at: 48 * HOUR }), lookUp(200)],
    by("watcher", "kim"),
  ),
  twice: declared([call("own", undefined), pay, pay], by("payer")),
  wide: declared(Array.from({ length: 101 }, (_, n) => tool("get_page", { n }, "ok", {}, { page: n }))),
};

async function save(store, runs, generation = 1n) {
  const summaries = Object.entries(runs).map(([id, records]) => {
    const run = { id, traceIds: [], joined: [], receivedAt: 1n };
    const analysis = analyze(id, records);
    const { rows } = derivedRows(store.project, generation, run, analysis.summary(), analysis.facts());
    return { run, rows, stamp: stamp(1), covers: 0n, reviewAt: null };
  });
  await store.saveSummaries(summaries);
}

let store: Awaited<ReturnType<typeof engine.open>>;
const trends = async (query = {}) => Trends.parse(await store.search.trends(query));
const totals = ({ groups }) => Object.fromEntries(groups.map(({ value, total }) => [value, total]));
const found = async (filter) => (await store.listRuns(filter)).runs.map(({ id }) => id);

beforeAll(async () => {
  store = await engine.open();
  // Each was analysed before, and one more has since been merged into another, or erased.
  await save(store, { ...RUNS, gone: RUNS.mixed });
  await save(store, RUNS, 2n);
  await store.retireRuns(["gone"], 2n);
});

test("each run counts once, and what has no price is told apart from what is free", async () => {
  const { all, groups, other } = await trends();
  expect([groups, other]).toEqual([[], null]);
  expect(all.total).toMatchObject({
    ...{ runs: 5, costUsd: 7.75, inputTokens: 3900, outputTokens: 390 },
    ...{ unpricedCalls: 2, unpricedTokens: 550, uncountedCalls: 1 },
    errorRate: { numerator: 1, denominator: 5 },
    findingRate: { numerator: 1, denominator: 5 },
  });
});

test("a model has only its own tokens, cost and latency", async () => {
  const found = await trends({ by: "model" });
  expect(found.all.total.runs).toBe(5);
  expect(totals(found)).toMatchObject({
    big: { runs: 2, costUsd: 6, inputTokens: 3000, unpricedCalls: 0, p50Ms: 700, timed: 2 },
    small: { runs: 2, costUsd: 1.75, inputTokens: 400, p95Ms: 500 },
    own: { runs: 2, costUsd: null, inputTokens: 500, unpricedCalls: 2 },
    null: { runs: 1, costUsd: null, inputTokens: null, p50Ms: null },
  });
});

test("a tool's latency and errors are its calls'", async () => {
  const found = await trends({ by: "tool", metric: "errors", limit: 1 });
  expect(totals(found)).toEqual({
    get_order: expect.objectContaining({
      ...{ runs: 3, costUsd: null, p50Ms: 200, p95Ms: 290 },
      errorRate: { numerator: 1, denominator: 3, value: 1 / 3 },
    }),
  });
  expect(found.other).toMatchObject({ groups: 2, total: { runs: 2, timed: 103 } });
});

test("groups past the limit are summed as one", async () => {
  const { groups, other } = await trends({ by: "user", limit: 1 });
  expect(groups).toMatchObject([{ value: "lee", total: { costUsd: 4 } }]);
  expect(other).toMatchObject({ groups: 2, total: { runs: 4, costUsd: 3.75 } });
});

test("a long run's cost falls on the days of its calls, in the reader's zone", async () => {
  const { periods, all } = await trends({ agent: "watcher", interval: "day", timeZone: "Asia/Kolkata" });
  expect(isoTime(periods[0].start)).toBe("2023-11-14T18:30:00.000Z");
  expect(all.points.map(({ runs, costUsd }) => [runs, costUsd])).toEqual([
    [1, 0.5],
    [0, null],
    [0, 1],
  ]);
  const late = await trends({ since: isoTime(nanos(HOUR)), by: "agent" });
  expect(late.periods[0].start).toBe(nanos(HOUR));
  expect(totals(late)).toMatchObject({ watcher: { runs: 1, costUsd: 1 } });
});

test("a day keeps to midnight when the clocks change", async () => {
  const range = { since: "2023-10-28T00:00+02:00", until: "2023-11-20", timeZone: "Europe/Berlin" };
  const { periods } = await trends(range);
  expect(periods.slice(1, 3).map(({ start }) => isoTime(start).slice(5, 13))).toEqual(["10-28T22", "10-29T23"]);
  await expect(trends({ ...range, interval: "minute" })).rejects.toThrow("more than 400 periods");
  await expect(trends({ timeZone: "Mars" })).rejects.toThrow("not a time zone");
  expect(await trends({ agent: "nobody", by: "tool" })).toMatchObject({ periods: [], all: { total: { runs: 0 } } });
});

test.each([
  ["cost", ["half-priced", "mixed", "long", "twice", "wide"]],
  ["tokens", ["half-priced", "mixed", "long", "twice", "wide"]],
  ["duration", ["long", "wide", "half-priced", "mixed", "twice"]],
])("runs are paged by %s, with those that lack it last", async (sort, ids) => {
  const listed = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await store.listRuns({ sort, limit: 2, cursor });
    listed.push(...page.runs.map(({ id }) => id));
    cursor = page.nextCursor;
  }
  expect(listed).toEqual(ids);
});

test("a cursor serves only the order that it came from", async () => {
  const [newest, dearest] = await Promise.all([undefined, "cost"].map((sort) => store.listRuns({ sort, limit: 1 })));
  expect(dearest.runs).toMatchObject([{ user: "lee", pricedUsd: 4, usage: { costUsd: null } }]);
  await expect(store.listRuns({ sort: "cost", cursor: newest.nextCursor })).rejects.toThrow("cursor");
  await expect(store.listRuns({ cursor: dearest.nextCursor })).rejects.toThrow("cursor");
});

test.each([
  [{ user: "kim" }, ["long", "mixed"]],
  [{ model: "own" }, ["half-priced", "twice"]],
  [{ version: "v2", tool: "get_order" }, ["half-priced"]],
  [{ attribute: "region=eu=west" }, ["half-priced"]],
  [{ attribute: ["tenant=north", "labels=b", "user.id=kim"] }, ["mixed"]],
  [{ attribute: ["tenant=north", "user.id=lee"] }, []],
  [{ attribute: "page=7" }, ["wide"]],
  [{ attribute: "tenant=' OR 1 --" }, []],
])("%j finds the same runs in the list and in trends", async (filter, ids) => {
  expect(await found(filter)).toEqual(ids);
  expect(await trends(filter)).toMatchObject({ all: { total: { runs: ids.length } }, unsearchedRuns: 0 });
});

test("an attribute that the index cannot answer for is not passed over in silence", async () => {
  expect(await store.listRuns({ attribute: "page=100" })).toMatchObject({ total: 0, unsearchedRuns: 1 });
  await expect(found({ attribute: "tenant" })).rejects.toThrow("KEY=VALUE");
  await expect(found({ attribute: "llm.input_messages.0.message.role=user" })).rejects.toThrow("not indexed");
});
