import { ATTR } from "@headwater/model";
import { expect, test } from "vitest";
import { judgeSpend } from "../service/judge-spend.ts";
import { span, summaryOf } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();
const reviewed = (chosen, faults) => ({ review: { chosen, faults, isCurrent: true } });

test("the runs that are due come most suspect first, and the estimate weighs each group by its size", async () => {
  const store = await db.open();
  const runs = {
    failed: { status: "failed" },
    stumbled: { counts: { steps: 2, errors: 1 } },
    grown: { attention: "high", review: { chosen: "pointed", faults: 1, isCurrent: false } },
    plain: {},
    running: { status: "running", attention: "high" },
    erased: reviewed("pointed", null),
    asked: reviewed("asked", 1),
  };
  const add = async (all) => {
    const ids = Object.keys(all);
    await store.put(ids.map((id) => span({ attributes: { [ATTR.runId]: id } })));
    await store.saveSummaries(await Promise.all(ids.map((id) => summaryOf(store, id, all[id]))));
  };
  await add(runs);
  const due = async (sample, skip = [], until = 2n ** 63n) =>
    (await store.dueReviews({ since: 0n, until, sample, skip, most: 10 })).map(({ id, chosen }) => `${id} ${chosen}`);
  expect(await due(1, ["grown"])).toEqual(["failed pointed", "stumbled pointed", "plain sampled"]);
  expect(await due(0, ["failed"])).toEqual(["grown pointed", "stumbled pointed"]);
  expect(await due(1, [], 1n)).toEqual([]);
  expect((await store.search.reviews({})).estimatedFaulted).toBeNull();

  const many = (count, name, fieldsOf) => Array.from({ length: count }, (_, n) => [`${name}-${n}`, fieldsOf(n)]);
  await add(
    Object.fromEntries([
      ...many(12, "pointed", (n) => reviewed("pointed", n < 8 ? 1 : 0)),
      ...many(19, "sampled", (n) => (n < 10 ? reviewed("sampled", n < 1 ? 1 : 0) : {})),
    ]),
  );
  expect(await store.search.reviews({})).toEqual({
    pointed: { runs: 15, reviewed: 12, faulted: 8 },
    sampled: { runs: 20, reviewed: 10, faulted: 1 },
    asked: { runs: 1, reviewed: 1, faulted: 1 },
    estimatedFaulted: 10 + 2 + 1,
  });
  expect(await store.search.trackRecord({})).toMatchObject({ sources: [] });

  const spend = judgeSpend(db.engine);
  for (const [day, tokens] of [
    [1, 900],
    [1, 900],
    [1, -300],
    [2, 5],
  ])
    await spend.add(day, "judge", tokens);
  expect([await spend.on(1, "judge"), await spend.on(3, "judge"), await spend.on(1, "replay")]).toEqual([1500, 0, 0]);
});
