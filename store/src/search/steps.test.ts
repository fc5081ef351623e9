import { ATTR, searchForm } from "@headwater/model";
import fc from "fast-check";
import { expect, inject, test } from "vitest";
import { select } from "../engine/engine.ts";
import { Fence } from "../erasure/fence.ts";
import { outlast, unfinishedMutations } from "../erasure/mutations.ts";
import { deleteDerived } from "../erasure/side-tables.ts";
import { storedTable } from "../schema/table.ts";
import { span, stepFacts, summarise } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";
import { matchingSteps, paramsOf, stepConditions } from "./conditions.ts";

const db = temporaryEngine();

/** It builds the indexes. */
const merge = () => db.engine.command(`OPTIMIZE TABLE ${storedTable("steps", db.engine.cluster)} FINAL`);

async function storeOf(steps, isMerged = true) {
  const store = await db.open();
  await store.put([span({ attributes: { [ATTR.runId]: "r" } })]);
  await summarise(store, "r", { facts: { steps } });
  if (isMerged) await merge();
  return store;
}

test("a step is listed as it was saved", async () => {
  const steps = [
    { start: "99999999999999999999", end: "99999999999999999999" },
    {},
    {
      ...{ start: "5", end: "7", actor: "clerk", model: "m", version: "2", lease: "l", preview: 'Über "退款"\t…' },
      ...{ status: "error", error: "No.", recovered: false, resourcesInferred: true, text: "two\nlines" },
      reads: [{ id: "a" }, { id: "b", version: "1" }],
      writes: [{ id: "c", version: "2" }],
      effect: { basis: "declared", reversibility: "irreversible", approval: "given", approvedBy: "ops" },
    },
  ].map((fields, at) => stepFacts({ step: at + 1, ...fields }));
  const store = await storeOf(steps);
  expect((await store.search.steps({})).steps).toEqual(
    steps.map(({ values, causes, text, ...shown }) => ({ ...shown, run: { id: "r", traceId: "", name: "run" } })),
  );
});

test("the unauthorized effects are those without a proper approval or a live permission", async () => {
  const improper = [
    ...["missing", "mismatched", "late", "rejected", "timed-out", "pending"].map((approval) => ({ approval })),
    ...["missing", "expired", "revoked"].map((permission) => ({ permission, approval: "given" })),
  ];
  const others = [{}, { approval: "given", permission: "live" }, { approval: "unknown", permission: "unknown" }];
  const effects = [...improper, ...others].map((one) => ({ basis: "declared", reversibility: "unknown", ...one }));
  const store = await storeOf([...effects, undefined].map((effect, at) => stepFacts({ step: at + 1, effect })));
  const { steps } = await store.search.steps({ unauthorized: true });
  expect(steps.map(({ effect }) => effect)).toMatchObject(improper.toReversed());
});

const stepsWith = (texts) => texts.map((text, at) => stepFacts({ step: at + 1, text, preview: "asks for 55555" }));

/** For each text, the places of the steps that it finds. */
async function found({ project }, texts) {
  const places = [];
  for (const text of texts) {
    // Sorted and cut as a page is, since that changes how ClickHouse uses an index.
    const sql = `SELECT step FROM steps WHERE project = {project:String} AND ${stepConditions({ text })}
      ORDER BY at DESC, step LIMIT 100`;
    places.push((await select(db.engine, sql, paramsOf(project, { text }))).map(({ step }) => step - 1));
  }
  return places;
}

test("a text finds the steps that it is part of, before they are indexed and after, and no preview", async () => {
  const pieces = [..."abZe019.,-_%+\\' \x01\x7féжя退款请’की😀", "ord", "E0", "404", "ไทย"];
  const texts = fc.sample(fc.string({ unit: fc.constantFrom(...pieces), minLength: 12, size: "medium" }), {
    seed: 1,
    numRuns: 30,
  });
  const parts = texts.map((text, at) => [...text].slice(at % 5, (at % 5) + 1 + (at % 7)).join(""));
  const typed = [...parts, "退款", "款", "404", "or", "ord ", "ไทย", "asks", "555", " "];
  const expected = typed.map((part) =>
    texts.flatMap((text, at) => (searchForm(text).includes(searchForm(part).trim()) ? [at] : [])),
  );
  const store = await storeOf(stepsWith(texts), false);
  expect(await found(store, typed.slice(-12))).toEqual(expected.slice(-12));
  await merge();
  expect(await found(store, typed)).toEqual(expected);
});

test("an amount with a currency sign is also found as that number, and not as part of another", async () => {
  const texts = [
    "total 284.15",
    "284.150.",
    "$284.15",
    "1284.15 284.157 1,284.15",
    "1200.5",
    "1,200.50",
    "1200",
    "(1,200.00)",
  ];
  const store = await storeOf(stepsWith(texts));
  expect(await found(store, ["$284.15", "284.15 €", "$1,200.50", "£1200", "$200", "284.15"])).toEqual([
    ...[[0, 1, 2], [0, 1, 2], [4, 5], [6, 7], [], [0, 1, 2, 3]],
  ]);
});

test.skipIf(inject("clickhouse")?.cluster)("an erasure takes a run's text out of the indexes", async () => {
  const store = await storeOf(stepsWith(["quokka 7.7 袋鼠"]));
  const remains = async () => {
    const tokens = ["by_word", "by_digits", "by_ideographs"].map(
      (index) => `SELECT token FROM mergeTreeTextIndex(currentDatabase(), steps, ${index})`,
    );
    const sql = `SELECT * FROM (${tokens.join(" UNION ALL ")}) WHERE token IN ('quokka', '7.7', '袋鼠')`;
    return (await select(db.engine, sql)).length;
  };
  expect(await remains()).toBe(3);
  const scope = { engine: db.engine, project: store.project };
  await deleteDerived(scope, await Fence.open(db.engine, false), [{ trace_id: "", key: "r" }]);
  await outlast(() => unfinishedMutations(db.engine));
  expect(await remains()).toBe(0);
});

// The plan of a query on a cluster names no index.
test.skipIf(inject("clickhouse")?.cluster)("a search for a text or a resource uses its index", async () => {
  const { project } = await storeOf([stepFacts({ text: "ORD-4821937 refunded 退货", reads: [{ id: "file:a.csv" }] })]);
  const granulesAfter = async (index, filter) => {
    const from = matchingSteps(filter);
    const plan = await select(db.engine, `EXPLAIN indexes = 1 SELECT step FROM ${from}`, paramsOf(project, filter));
    return new RegExp(`Name: ${index}.*?Granules: (\\d+)`).exec(plan.map((row) => row.explain).join())?.[1];
  };
  expect(await granulesAfter("by_digits", { text: "ord-4821937" })).toBe("1");
  expect(await granulesAfter("by_digits", { text: "ord-7773331" })).toBe("0");
  expect(await granulesAfter("by_word", { text: "fund" })).toBe("1");
  expect(await granulesAfter("by_word", { text: "возврат" })).toBe("0");
  expect(await granulesAfter("by_ideographs", { text: "退货" })).toBe("1");
  expect(await granulesAfter("by_ideographs", { text: "货退" })).toBe("0");
  expect(await granulesAfter("by_resource", { resource: "a.csv" })).toBe("1");
  expect(await granulesAfter("by_resource", { resource: "b.csv" })).toBe("0");
});
