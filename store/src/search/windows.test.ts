import { ATTR } from "@headwater/model";
import fc from "fast-check";
import { expect, inject, test } from "vitest";
import { span, stepFacts, summaryOf } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";
import { listRuns } from "./runs.ts";
import { listSteps } from "./steps.ts";

const db = temporaryEngine();

const HOUR = 3_600_000_000_000n;
const SMALL = { whole: 0, widening: [1, 3, 8, 20], rare: 1 };
/** Untimed runs are placed at the present, so these lie on both sides of it. */
const THIS_HOUR = (BigInt(Date.now()) * 1_000_000n) / HOUR;

/** Days apart, equal, or a nanosecond from where a window may end. */
const time = fc
  .tuple(fc.constantFrom(-100n, -30n, -2n, -1n, 0n, 1n, 50n), fc.constantFrom(-1n, 0n, 1n, HOUR / 2n))
  .map(([hours, nanos]) => `${(THIS_HOUR + hours) * HOUR + nanos}`);
const timeOrNone = fc.option(time, { freq: 4 });
const word = fc.constantFrom("ant", "bee");
const step = fc.record({ start: timeOrNone, text: word, reads: fc.array(fc.record({ id: word }), { maxLength: 1 }) });
const run = fc.record({ start: timeOrNone, name: word, agent: word, steps: fc.array(step, { maxLength: 4 }) });

/** Each run is saved twice, and the first edition has its neighbour's times and steps. */
async function scopeOf(runs) {
  const store = await db.open();
  await store.put(runs.map((_, id) => span({ attributes: { [ATTR.runId]: `${id}` } })));
  for (const edition of [runs.toReversed(), runs]) {
    const summaries = edition.map(({ steps, ...fields }, id) => {
      const facts = { steps: steps.map((made, at) => stepFacts({ step: at + 1, ...made })) };
      return summaryOf(store, `${id}`, { ...fields, facts });
    });
    await store.saveSummaries(await Promise.all(summaries));
  }
  return { engine: db.engine, project: store.project };
}

const SEARCHES = [
  ["runs", { resource: "ant" }, 3],
  ["steps", { text: "bee", agent: "ant" }, 3],
  ["runs", { text: "ant" }, 2],
  ["runs", { resource: "b*", since: "40h" }, 2],
  ["steps", {}, 7],
].slice(0, inject("clickhouse") ? 2 : undefined);

test.each(SEARCHES)(
  "windows give the pages of a whole scan of %s by %j, and an honest total",
  async (name, filter, limit) => {
    const list = { runs: listRuns, steps: listSteps }[name];
    const property = fc.asyncProperty(fc.array(run, { minLength: 14, maxLength: 14 }), async (runs) => {
      const scope = await scopeOf(runs);
      let [cursor, stoppedEarly] = [undefined, false];
      do {
        const { total: exact, totalIsLowerBound: isCut, ...whole } = await list(scope, { ...filter, limit, cursor });
        const { total, totalIsLowerBound, ...page } = await list(scope, { ...filter, limit, cursor }, SMALL);
        expect([page, isCut]).toEqual([whole, false]);
        expect(total).toBeLessThanOrEqual(exact);
        expect(total).toBeGreaterThanOrEqual(totalIsLowerBound ? page[name].length : exact);
        [cursor, stoppedEarly] = [page.nextCursor, stoppedEarly || total < exact];
      } while (cursor);
      expect(stoppedEarly).toBe(true);
    });
    await fc.assert(property, { seed: limit, numRuns: 1, unbiased: true, endOnFailure: true });
  },
);
