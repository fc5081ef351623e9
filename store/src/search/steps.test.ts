import { ATTR } from "@headwater/model";
import { expect, inject, test } from "vitest";
import { select } from "../engine/engine.ts";
import { storedTable } from "../schema/table.ts";
import { span, stepFacts, summarise } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";
import { matchingSteps, paramsOf } from "./conditions.ts";

const db = temporaryEngine();

/** Merged, so that the indexes are built. */
async function storeOf(steps) {
  const store = await db.open();
  await store.put([span({ attributes: { [ATTR.runId]: "r" } })]);
  await summarise(store, "r", { facts: { steps } });
  await db.engine.command(`OPTIMIZE TABLE ${storedTable("steps", db.engine.cluster)} FINAL`);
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

test("the indexes hide no match, and a preview is not searched", async () => {
  const text = "Pay ORD-48_21\\7 at 100% to 退款-99 é1a2b3c4d5";
  const store = await storeOf([stepFacts({ text, preview: "asks for 55555" })]);
  const found = async (part) => (await store.search.steps({ text: part })).total;
  for (let from = 0; from < text.length; from += 3) expect(await found(text.slice(from, from + 14))).toBe(1);
  for (const part of ["asks", "55555", "12345", "ord-48x21\\7"]) expect(await found(part)).toBe(0);
});

// The plan of a query on a cluster names no index.
test.skipIf(inject("clickhouse")?.cluster)("a search for an id or a resource uses its index", async () => {
  const { project } = await storeOf([stepFacts({ text: "ORD-4821937", reads: [{ id: "file:a.csv" }] })]);
  const granulesAfter = async (index, filter) => {
    const from = matchingSteps(filter);
    const plan = await select(db.engine, `EXPLAIN indexes = 1 SELECT step FROM ${from}`, paramsOf(project, filter));
    return new RegExp(`Name: ${index}.*?Granules: (\\d+)`).exec(plan.map((row) => row.explain).join())?.[1];
  };
  expect(await granulesAfter("by_number", { text: "ord-4821937" })).toBe("1");
  expect(await granulesAfter("by_number", { text: "ord-5550001" })).toBe("0");
  expect(await granulesAfter("by_resource", { resource: "a.csv" })).toBe("1");
  expect(await granulesAfter("by_resource", { resource: "b.csv" })).toBe("0");
});
