import { ATTR } from "@headwater/model";
import { expect, test } from "vitest";
import { span, stepFacts, summarise } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();

test.each([2, 150])("a run has an edge for each of its %i resources, with the index or without", async (count) => {
  const store = await db.open();
  const files = Array.from({ length: count }, (_, at) => ({ id: `file:${at}` }));
  const steps = { writer: { start: "1", end: "2", writes: files }, reader: { start: "3", end: "4", reads: files } };
  for (const [runId, step] of Object.entries(steps)) {
    await store.put([span({ attributes: { [ATTR.runId]: runId } })]);
    await summarise(store, runId, { facts: { steps: [stepFacts(step)] } });
  }
  const { incoming, outgoing } = await store.search.resourceEdges("reader");
  expect([incoming.length, outgoing.length]).toEqual([count, 0]);
  expect((await store.search.resourceEdges("writer")).outgoing).toEqual(incoming);
  expect([await store.search.edgesInto("reader", [1]), await store.search.edgesInto("reader", [2])]).toEqual([
    incoming,
    [],
  ]);
});
