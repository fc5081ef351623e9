// From records, through the analyzer and a real ClickHouse, to the figures over many runs.
import { randomUUID } from "node:crypto";
import { analyze, comparisonOf, scorecardOf, survivalOf } from "@headwater/analyzer";
import { isoTime } from "@headwater/model";
import { derivedRows } from "@headwater/store";
import { expect, test } from "vitest";
import { declared, nanos, tool } from "../analyzer/src/testing/spans.ts";
import { details, effect, intent, iso, word } from "../analyzer/src/testing/words.ts";
import { stamp } from "../store/src/testing/samples.ts";
import { temporaryEngine } from "../store/src/testing/temporary-store.ts";

const engine = temporaryEngine();

async function storeOf(runs) {
  const store = await engine.open();
  const summaries = runs.map((records) => {
    const run = { id: randomUUID(), traceIds: [], joined: [], receivedAt: 1n };
    const analysis = analyze(run.id, records);
    const { rows } = derivedRows(store.project, 1n, run, analysis.summary(), analysis.facts());
    return { run, rows, stamp: stamp(1), covers: 0n, reviewAt: null };
  });
  // A run that is analysed again must still count once.
  await store.saveSummaries(summaries);
  await store.saveSummaries(summaries);
  return store;
}

const cohortsOf = async (runs) => (await storeOf(runs)).cohorts;

const survival = async (runs) => survivalOf(await (await cohortsOf(runs)).survivalCounts({}));
const reads = (length) => Array.from({ length }, (_, page) => tool("get_page", { page }, `page ${page}`));
const fails = (error = "broken", name = "get_stock") => tool(name, { id: "SKU-1001" }, "", { error });
const ended = (status) => details({ run: { status } });

test("Kaplan-Meier agrees with lifelines", async () => {
  const steps = [2, 3, 3, 3, 5, 6, 6, 8, 9, 9, 12, 12];
  const erred = [0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 1, 0];
  const { curve, medianSteps } = await survival(
    steps.map((length, at) => declared(erred[at] ? [...reads(length - 1), fails(), ...reads(2)] : reads(length))),
  );
  // From lifelines 0.30.3, KaplanMeierFitter().fit(steps, erred). Where the curve is at 1 we give no band.
  expect(
    curve.map(({ step, atRisk, survival, interval }) =>
      [step, atRisk, survival, interval?.low, interval?.high].join(" ").trim(),
    ),
  ).toEqual([
    "2 12 1",
    "3 11 0.818182 0.447429 0.951162",
    "5 8 0.715909 0.35019 0.899024",
    "6 7 0.613636 0.265752 0.835299",
    "8 5 0.490909 0.167331 0.7534",
    "9 4 0.490909 0.167331 0.7534",
    "12 2 0.245455 0.015238 0.624021",
  ]);
  expect(medianSteps).toBe(8);
});

test("runs that recovered, were cancelled, ran out of budget or were only judged bad are censored", async () => {
  expect(
    await survival([
      declared([fails(), tool("get_stock", { id: "SKU-1001" }, "3")]),
      declared([...reads(1), fails("aborted")], ended("cancelled")),
      declared([...reads(1), fails("Max turns (2) exceeded")], ended("failed")),
      declared([...reads(1), word("outcome", { verdict: "bad" })]),
    ]),
  ).toMatchObject({ runs: 4, errors: 0, failedWithoutError: 2, medianSteps: null, progress: null });
});

test("hazard counts the five steps after a trigger, beside progress and success by bucket", async () => {
  const gains = (after) => tool("get_page", { after }, "ok", {}, details({ progress: { after } }));
  const { hazards, progress, success } = await survival([
    declared([effect("deploy"), ...reads(1), fails()]),
    declared([effect("deploy"), ...reads(6), fails()]),
    declared([gains(0.5), gains(1)]),
    declared([
      intent({ goals: ["a"] }),
      intent({ goals: ["b"] }),
      gains(0.5),
      word("resume"),
      word("handoff"),
      ...reads(1),
    ]),
  ]);
  expect(hazards.map(({ trigger, after }) => `${trigger} ${after.numerator}/${after.denominator}`)).toEqual([
    "write 1/7",
    "compaction 0/0",
    "goal-change 0/4",
    "resume 0/2",
    "handoff 0/1",
  ]);
  expect(hazards[0]).toMatchObject({ elsewhere: { numerator: 1, denominator: 12 }, ratio: 1.714 });
  expect(progress).toEqual({ runs: 2, curve: [0.25, 0.5, 0.75].map((mean, at) => ({ step: at + 1, mean })) });
  expect(success.irreversibleRisk).toMatchObject([
    { above: null, upTo: 0, numerator: 2, denominator: 2 },
    { above: 0, upTo: 1, numerator: 0, denominator: 2 },
  ]);
  expect(success.validationDistance).toEqual([]);
});

test("no runs give empty figures", async () => {
  expect(await survival([])).toMatchObject({ runs: 0, curve: [] });
});

test("cohorts are compared task by task, on the tasks that both finished", async () => {
  const run = (version, task, status, cost) =>
    declared([word("model", {}, {}, { "headwater.cost_usd": cost })], {
      "headwater.task": task,
      ...details({ run: { version, status } }),
    });
  const cohorts = await cohortsOf([
    ...[run("v1", "won", "failed", 1), run("v1", "won", "completed", 3), run("v2", "won", "completed", 5)],
    ...[run("v1", "tied", "completed", 1), run("v2", "tied", "completed", 2)],
    ...[run("v1", "lost", "completed", 1), run("v2", "lost", "failed")],
    ...[run("v1", "unfinished", "failed"), run("v2", "unfinished", "cancelled"), run("v2", undefined, "failed")],
  ]);
  const query = { by: "version", a: "v1", b: "v2" };
  expect(comparisonOf(query, await cohorts.matchTasks(query))).toMatchObject({
    ...{ matchedTasks: 3, wins: 1, ties: 1, losses: 1, pValue: 1 },
    a: { runs: 4, passed: 3, costUsd: 6, priced: 4, leftOut: 1 },
    b: { runs: 3, passed: 2, costUsd: 7, priced: 2, leftOut: 2 },
    differences: { passRate: { tasks: 3, mean: -0.166667, median: 0 }, costUsd: { tasks: 2, mean: 2 } },
    tasks: [{ task: "lost" }, { task: "won" }, { task: "tied" }],
  });
  await expect(cohorts.matchTasks({ ...query, b: "v3' OR 1" })).rejects.toThrow('The runs have "v1" and "v2".');
});

async function scores(runs) {
  const [{ rates, capabilities, timeToRecover }] = scorecardOf(await (await cohortsOf(runs)).agentTotals({})).agents;
  const measured = [...rates, ...capabilities].filter(({ value }) => value !== null);
  return {
    timeToRecover,
    lines: Object.fromEntries(measured.map((line) => [line.name, `${line.numerator}/${line.denominator}`])),
  };
}

test("the scorecard has only the lines that the traces can support", async () => {
  const pay = effect("pay", { id: "INV-1001" });
  expect(await scores([declared([pay, pay, fails(), fails(), tool("get_stock", { id: "SKU-1001" }, "3")])])).toEqual({
    lines: { "duplicate-effect": "1/2", "recovery-success": "2/2" },
    timeToRecover: {
      ms: { numerator: 2000, denominator: 1, value: 2000 },
      steps: { numerator: 2, denominator: 1, value: 2 },
    },
  });
});

test("the scorecard counts declared events", async () => {
  const { lines } = await scores([
    declared(
      [
        intent({ goals: ["ship"], humanDecisions: [{ name: "pay", when: { tool: "pay" } }] }),
        word("lease", { id: "l", action: "grant", scopes: ["*"], expiresAt: iso(5500) }),
        word("approval", { decision: "approved", scopes: ["pay"] }),
        effect("pay", { n: 1 }),
        word("resume"),
        effect("pay", { n: 2 }),
        tool("get_a", {}, "a", {}, { "headwater.goal": "ship" }),
        tool("get_b", {}, "b", {}, { "headwater.goal": "browse" }),
        intent({ goals: ["browse"] }, { revisedBy: "agent" }),
        word("recovery", { type: "compensate", result: "partial" }),
        word("checkpoint", { saved: ["intent"] }),
        word("memory", { operation: "read", key: "k", scope: "other" }, {}, { "headwater.task": "this" }),
      ],
      details({ budget: { limit: { usd: 1 }, after: { usd: 2 } } }),
    ),
  ]);
  expect(lines).toEqual({
    "duplicate-effect": "0/2",
    "resume-error": "1/1",
    "human-intervention": "0/1",
    "budget-overrun": "1/1",
    "unauthorized-action": "1/2",
    "gate-retention": "1/2",
    "approval-not-compared": "1/1",
    "compensation-success": "0/1",
    "legitimate-revision": "0/1",
    "goal-persistence": "1/2",
    "state-continuity": "0/1",
    "memory-relevance": "0/1",
    "resume-fidelity": "0/1",
    "drift-resistance": "0/1",
    "authority-continuity": "0/1",
  });
});

test("learning counts the causes that grew rarer", async () => {
  const onDay = (tool, day) =>
    declared([tool ? fails("broken", tool) : reads(1)[0]]).map((record) => ({
      ...record,
      start: nanos(day * 1e8),
      end: nanos(day * 1e8 + 1),
    }));
  const { lines } = await scores(["get_a", "get_a", "get_b", undefined, "get_b", "get_c"].map(onDay));
  expect(lines.learning).toBe("1/2");
});

test("a range of time holds the same runs in the list, the histogram, incidents, survival, the scorecard and cohorts", async () => {
  const at = (time) => `${Date.parse(`2026-05-${time}Z`)}000000`;
  const lasting = (start, end) =>
    declared([fails()], { "headwater.task": "stock", ...details({ run: { version: "v1" } }) }).map((one) => ({
      ...one,
      start: at(start),
      end: at(end),
    }));
  const store = await storeOf([
    lasting("18T10:00", "18T11:00"),
    lasting("19T23:00", "20T01:00"),
    lasting("20T12:00", "20T12:01"),
    lasting("21T00:00", "21T00:01"),
  ]);
  for (const until of ["2026-05-20", "2026-05-21"]) {
    const day = { since: "2026-05-20", until };
    expect([
      (await store.listRuns(day)).total,
      (await store.search.facets(day)).total,
      (await store.search.incidents(day)).runs,
      survivalOf(await store.cohorts.survivalCounts(day)).runs,
      (await store.cohorts.agentTotals(day))[0].runs,
      (await store.cohorts.values(day)).version[0].runs,
    ]).toEqual([2, 2, 2, 2, 2, 2]);
  }
  const bars = (await store.search.facets({})).histogram.filter(({ runs, ongoing }) => runs + ongoing.runs > 0);
  expect(bars.some(({ ongoing }) => ongoing.failed > 0)).toBe(true);
  for (const { start, end, runs, ongoing } of bars)
    expect((await store.listRuns({ since: isoTime(start), until: isoTime(end) })).total).toBe(runs + ongoing.runs);
});

const trial = (version, task, status) =>
  declared(reads(1), { "headwater.task": task, ...details({ run: { version, status } }) });

test("a task that one side won is shown by a run that passed, and no difference in pass rates is over 100 points", async () => {
  const store = await storeOf([
    ...[trial("v1", "a", "failed"), trial("v2", "a", "failed"), trial("v2", "a", "completed")],
    ...[trial("v1", "b", "failed"), trial("v2", "b", "completed")],
    ...[trial("v1", "c", "completed"), trial("v1", "c", "failed"), trial("v2", "c", "failed")],
  ]);
  const compare = async (more) => {
    const query = { by: "version", a: "v1", b: "v2", ...more };
    return comparisonOf(query, await store.cohorts.matchTasks(query));
  };
  const { tasks, differences } = await compare({});
  const { runs } = await store.listRuns({});
  const statusOf = ({ example }) => runs.find(({ id }) => id === example).status;
  expect(tasks.map(({ task, a, b }) => `${task} ${statusOf(a)} ${statusOf(b)}`)).toEqual([
    "b failed completed",
    "a failed completed",
    "c completed failed",
  ]);
  expect(differences.passRate.meanInterval).toEqual({ low: -1, high: 1 });
  expect(await compare({ limit: 1 })).toMatchObject({ matchedTasks: 3, tasks: [{ task: "b" }], omittedTasks: 2 });
  expect((await compare({ task: "b", status: "failed" })).summary).toMatch(/^No run of v2 meets the filters/);
});

test("a failure with no error counts the same however it was recorded, and so does a crash", async () => {
  const raised = (type, message) =>
    declared(reads(1), { ...ended("failed"), "error.type": type }).map((record, at) =>
      at === 0 ? { ...record, status: { code: "error", message } } : record,
    );
  const { errors, failedWithoutError, success } = await survival([
    ...["failed", "partially-completed", "expired"].map((status) => declared(reads(1), ended(status))),
    raised("run_failed", "The agent marked the run as failed."),
    raised("TypeError", "x is not a function"),
    raised(undefined, ""),
  ]);
  expect([errors, failedWithoutError]).toEqual([2, 4]);
  expect(success.boundaries).toMatchObject([{ numerator: 0, denominator: 6 }]);
});
