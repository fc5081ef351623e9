import { expect, onTestFinished, test, vi } from "vitest";
import { LogCheck } from "../audit/src/index.ts";
import { SealLog } from "../server/src/audit/seal-log.ts";
import { temporaryEngine } from "../store/src/testing/temporary-store.ts";

const engine = temporaryEngine();

test("a process that loses a race knows it, though the winner's first entry is the same as its own", async () => {
  const store = await engine.open();
  const [winner, loser] = [new SealLog(store, []), new SealLog(store, [])];
  const exportBy = (by) => ({ draft: { type: "headwater.access/1", action: "export", by, details: {} } });
  vi.setSystemTime(new Date());
  onTestFinished(() => vi.useRealTimers());

  // Each begins the empty log with the same key, at the same time.
  let race: Promise<void>;
  await loser.append(async () => {
    race ??= winner.append(() => [exportBy("first")]);
    await race;
    return [exportBy("second")];
  });
  await loser.append(() => [exportBy("third")]);

  const { rows } = await store.seals.page(0);
  expect(rows.map(({ statement }) => JSON.parse(statement).by)).toEqual([undefined, "first", "second", "third"]);
  const check = new LogCheck([]);
  for (const row of rows) check.add(row);
  expect(check.finish()).toEqual([]);
});
