import { ATTR } from "@headwater/model";
import { expect, test } from "vitest";
import { select } from "../engine/engine.ts";
import { incidentId } from "../runs/derived-rows.ts";
import { span, summaryOf } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();
const HOUR = 3_600_000_000_000n;
const hour = (at) => `${1_700_000_000_000_000_000n + BigInt(at) * HOUR}`;
const signatureOf = (detail, agent = "clerk") => ({ clear: true, agent, place: "pay", reason: "finding", detail });
const idOf = (fault) => incidentId(signatureOf(fault));

/** A run that starts at an hour, or has no times, with the finding `fault` if that is given. */
function run(at, fault, { agent = "clerk", severity = "medium", feedback, measures = {}, ...more } = {}) {
  const finding = { rule: fault, severity, message: fault, feedback };
  const causes = fault
    ? [{ signature: signatureOf(fault, agent), title: fault, event: "e", finding, severity, flagged: [] }]
    : [];
  const sources = fault ? [{ rule: fault, findings: 1, confirmed: feedback ? 1 : 0, dismissed: 0 }] : [];
  const start = at === null ? null : hour(at);
  return { agent, start, end: start, traceIds: ["t"], facts: { causes, sources, measures }, ...more };
}

let added = 0;
async function add(store, runs) {
  const ids = runs.map(() => `run-${++added}`);
  await store.put(ids.map((id) => span({ attributes: { [ATTR.runId]: id } })));
  // Two queries for all of them, in place of two each.
  const [stored, generation] = [await store.findRuns(ids), await store.nextGeneration()];
  const asked = {
    ...store,
    nextGeneration: () => generation,
    findRuns: ([id]) => stored.filter((one) => one.id === id),
  };
  await store.saveSummaries(await Promise.all(ids.map((id, at) => summaryOf(asked, id, runs[at]))));
  return ids;
}

const hours = (from, to, make) => Array.from({ length: to - from }, (_, at) => make(from + at));

test("a trend is measured against the agent's own runs, and needs the count to change too", async () => {
  const store = await db.open();
  const trends = async () =>
    Object.fromEntries((await store.search.incidents({})).incidents.map(({ title, trend }) => [title, trend]));
  await add(store, [
    ...hours(0, 12, (at) => run(at, "steady")),
    ...hours(0, 6, (at) => run(at, "gone")),
    ...hours(6, 12, (at) => run(at, "new")),
  ]);
  const expected = { steady: "no-clear-change", gone: "falling", new: "rising" };
  expect(await trends()).toEqual(expected);
  // Another agent gets busy, and goes on after this one has stopped.
  await add(
    store,
    hours(8, 48, (at) => run(at, undefined, { agent: "other" })),
  );
  expect(await trends()).toEqual(expected);
  await add(
    store,
    hours(0, 48, () => run(10)),
  );
  expect(await trends()).toMatchObject({ steady: "no-clear-change", new: "no-clear-change" });
});

test("the worst come first with their cost, a fix holds until a later run, and one finding counts", async () => {
  const store = await db.open();
  const { triage, search } = store;
  const [seen, judged] = await add(store, [
    run(1, "many", { measures: { costUsd: 0.25, pricedUsd: 0.25, lacksContent: 0, underPolicy: 1 } }),
    run(2, "many", { measures: { pricedUsd: 0.5, lacksContent: 1 }, feedback: { verdict: "confirmed" } }),
    run(3, "failing", { status: "failed", measures: { lacksContent: 0 } }),
    run(4, "grave", { severity: "high", status: "running", measures: { lacksContent: 0 } }),
    run(5),
  ]);
  const listed = async (filter = {}) =>
    (await search.incidents(filter)).incidents.map(({ title, status }) => `${title} ${status}`);
  expect((await search.incidents({})).incidents).toMatchObject([
    { title: "grave", severity: "high", costUsd: null, triage: null },
    { title: "failing", failed: 1 },
    { title: "many", severity: "medium", costUsd: 0.75, unpricedRuns: 1 },
  ]);
  const checks = { runs: 5, checked: 2, withoutContent: 1, unfinished: 1, unanalysed: 1, underPolicy: 1 };
  expect(await search.checks({})).toEqual(checks);

  let clock = 0;
  async function say(fault, state, { fixedAt = null, runId } = {}) {
    const said = { state, at: `${++clock}`, fixedAt, caller: "loopback", by: "kim" };
    await triage.add(idOf(fault), said, runId && (await triage.markOfRun(idOf(fault), runId)));
    return said;
  }
  const record = async () => (await search.trackRecord({})).sources.find(({ rule }) => rule === "many");
  await say("many", "confirmed", { runId: judged });
  expect(await record()).toMatchObject({ findings: 2, confirmed: 1, dismissed: 0 });
  await say("many", "confirmed", { runId: seen });
  const dismissal = await say("many", "dismissed", { runId: seen });
  expect(await record()).toMatchObject({ confirmed: 1, dismissed: 1 });
  expect(await listed({ state: "dismissed" })).toEqual(["many dismissed"]);
  expect(await search.incidents({ limit: 1 })).toMatchObject({ states: { open: 2, dismissed: 1 }, omitted: 1 });
  await triage.takeBack(idOf("many"), dismissal, "loopback");
  const fix = await say("many", "fixed", { fixedAt: hour(10) });
  expect(await record()).toMatchObject({ confirmed: 2, dismissed: 0 });

  await add(store, [run(9, "many", { end: hour(20) })]);
  expect(await listed()).toEqual(["grave open", "failing open"]);
  expect((await search.incidents({ incident: idOf("many") })).incidents).toMatchObject([{ triage: fix, runs: 3 }]);
  await add(store, [run(null, "many")]);
  expect(await listed()).toContain("many maybe-back");
  await add(store, [run(11, "many")]);
  expect(await listed({ until: "2023-11-15T04:00Z" })).toEqual(["many reopened", "grave open", "failing open"]);

  // A clock that is years ahead must not make an incident impossible to fix.
  await add(store, [run(200_000, "many")]);
  await say("many", "fixed", { fixedAt: `${Date.now() + 60_000}000000` });
  expect(await listed({ state: "fixed" })).toEqual(["many fixed"]);

  await triage.forgetNames((name, at) => name === "kim" && at < clock);
  expect((await triage.history(idOf("many"))).map(({ by }) => by)).toEqual([null, null, null, "kim"]);
});

test("harm sets the order, and one run's other faults come after other runs' chief ones", async () => {
  const store = await db.open();
  const high = { severity: "high" };
  const both = run(4, "chief", { ...high, status: "failed" });
  both.facts.causes.push(...run(4, "secondary", high).facts.causes);
  const lasting = run(1, "irreversible", { ...high, measures: { irreversibleFault: 1 } });
  await add(store, [both, lasting, run(5, "high", high), run(6, "medium")]);
  const { incidents } = await store.search.incidents({});
  expect(incidents.map(({ title }) => title)).toEqual(["irreversible", "chief", "high", "medium", "secondary"]);
});

test("a person's name and address are forgotten where they triaged, and where they took that back", async () => {
  const store = await db.open();
  const [kim, lee] = ["Kim", "Lee"].map((name) => `user https://sso.example.test 1 (${name} <${name}@example.com>)`);
  const said = (at, caller, by) => ({ state: "dismissed", at, fixedAt: null, caller, by });
  await store.triage.add("a", said("1", kim, "Kim"));
  await store.triage.add("a", said("2", lee, "Lee"));
  await store.triage.takeBack("a", said("3", kim, "Kim"), kim);
  await store.triage.forgetNames((name) => name.includes("Kim@example.com"));
  expect(await store.triage.history("a")).toEqual([said("1", "erased", null), said("2", lee, "Lee")]);
  const sql = "SELECT * FROM triage WHERE project = {project:String}";
  expect(JSON.stringify(await select(db.engine, sql, { project: store.project }))).not.toContain("Kim");
});
