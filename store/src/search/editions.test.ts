import { ATTR } from "@headwater/model";
import { expect, test } from "vitest";
import { storedTable } from "../schema/table.ts";
import { span, stamp, stepFacts, summarise, summaryOf } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();

const calls = (...names) => ({
  facts: {
    steps: names.map((name, at) => stepFacts({ step: at + 1, name, text: `${name} \ud83d` })),
    findings: names.map((rule) => ({ rule, events: [] })),
  },
});

const counted = async (store) => ({
  steps: (await store.search.steps({})).steps.map((step) => step.name),
  findings: (await store.search.facets({})).facets.finding.map(({ value }) => value),
});

async function merge() {
  for (const table of ["runs", "steps"])
    await db.engine.command(`OPTIMIZE TABLE ${storedTable(table, db.engine.cluster)} FINAL`);
}

async function storeWithRun(options) {
  const store = await db.open(options);
  await store.put([span({ attributes: { [ATTR.runId]: "r" } })]);
  return store;
}

test("only a run's last whole edition counts, through a crash, a merge and its retirement", async () => {
  let crashAt = null;
  const insert = (table, rows) => (table === crashAt ? Promise.reject(new Error()) : db.engine.insert(table, rows));
  const store = await storeWithRun({ engine: { insert } });
  const behind = async () => (await store.findBacklog(stamp(1))).traceIds;
  await summarise(store, "r", calls("a", "b", "c"));
  expect(await behind()).toEqual([]);
  crashAt = "runs";
  await expect(summarise(store, "r", calls("x", "y"))).rejects.toThrow();
  expect((await counted(store)).steps).not.toContain("x");
  // No record has changed, but the summary has lost steps.
  await merge();
  expect(await behind()).toHaveLength(1);

  crashAt = null;
  await summarise(store, "r", calls("x", "y"));
  expect(await counted(store)).toEqual({ steps: ["y", "x"], findings: ["x", "y"] });
  await merge();
  expect(await counted(store)).toEqual({ steps: ["y", "x"], findings: ["x", "y"] });
  expect(await behind()).toEqual([]);

  await store.retireRuns(["r"], await store.nextGeneration());
  expect(await counted(store)).toEqual({ steps: [], findings: [] });
});

test("the analysis that began later stands, though the earlier one saves or retires last", async () => {
  const store = await storeWithRun();
  const paused = await summaryOf(store, "r", calls("a", "b", "c"));
  const pausedRetirement = await store.nextGeneration();
  await summarise(store, "r", calls("x", "y"));
  await store.saveSummaries([paused]);
  await store.retireRuns(["r"], pausedRetirement);
  expect(await counted(store)).toEqual({ steps: ["y", "x"], findings: ["x", "y"] });
  await merge();
  expect(await counted(store)).toEqual({ steps: ["y", "x"], findings: ["x", "y"] });

  const overtaken = await summaryOf(store, "r", calls("z"));
  await store.retireRuns(["r"], await store.nextGeneration());
  await store.saveSummaries([overtaken]);
  expect(await counted(store)).toEqual({ steps: [], findings: [] });
});

test("a summary from a clock that was ahead can still be replaced", async () => {
  const store = await storeWithRun();
  await summarise({ ...store, nextGeneration: async () => 2n ** 63n }, "r", calls("a"));
  await summarise(store, "r", calls("x"));
  expect(await counted(store)).toEqual({ steps: ["x"], findings: ["x"] });
});

test("an amended edition shows each step once, through merges, a withdrawal and a crash", async () => {
  let crashAt = null;
  const insert = (table, rows) => (table === crashAt ? Promise.reject(new Error()) : db.engine.insert(table, rows));
  const store = await storeWithRun({ engine: { insert } });
  let written = null;
  const save = async (count, steps) => {
    const summary = await summaryOf(store, "r", {
      before: written ?? undefined,
      counts: { steps: count },
      facts: { steps },
    });
    await store.saveSummaries([summary]);
    written = summary.written;
    return summary.rows.amendment?.steps;
  };
  const step = (number, name, hour = 1) => stepFacts({ step: number, name, text: name, start: `${hour * 3.6e12}` });
  const expectSteps = async (...names) => {
    expect((await counted(store)).steps.reverse()).toEqual(names);
    for (const name of ["aa", "bb", "cc", "xx", "yy"]) {
      const filters = [{ tool: name }, { text: name, status: "completed" }];
      const found = await Promise.all(filters.map(async (filter) => (await store.listRuns(filter)).runs.length));
      expect(found).toEqual(names.includes(name) ? [1, 1] : [0, 0]);
    }
    expect(await store.amendableGeneration("r")).toBeDefined();
    expect((await store.findBacklog(stamp(1))).traceIds).toEqual([]);
  };
  await save(3, [step(1, "aa"), step(2, "bb"), step(3, "cc")]);
  // In another hour, no merge drops the row that it replaces.
  expect(await save(4, [step(2, "bb"), step(3, "xx", 2), step(4, "yy", 2)])).toEqual([3, 4]);
  await expectSteps("aa", "bb", "xx", "yy");
  await save(3, [step(1, "cc")]);
  await expectSteps("cc", "bb", "xx");
  await merge();
  await save(3, []);
  await expectSteps("cc", "bb", "xx");

  crashAt = "steps";
  await expect(save(3, [step(2, "yy")])).rejects.toThrow();
  expect((await counted(store)).steps).toEqual(["xx", "cc"]);
  expect(await store.amendableGeneration("r")).toBeUndefined();
  expect((await store.findBacklog(stamp(1))).traceIds).toHaveLength(1);
});
