import { greatest } from "../../common/numbers.ts";
import type { Run } from "../../link/run.ts";

/** The peak number of values and resources that had been produced and were still to be used. */
export function stateSize({ events, uses }: Run): number {
  const lives = new Map<string, [from: number, to: number]>();
  const noteUse = (what: string, from: number, to: number): void => void lives.set(`${from} ${what}`, [from, to]);
  for (const event of events) {
    for (const { origin, value } of uses[event.index]) {
      if (origin && value.type !== "passage" && origin.event !== event.requestedBy)
        noteUse(value.text, origin.event.index, event.index);
    }
    for (const { kind, from, evidence } of event.causes) {
      if (kind === "resource") noteUse(evidence?.[0].value ?? "", from.index, event.index);
      // A declared dependency stands for one result, unless values already show which.
      if (kind === "declared" && !uses[event.index].some(({ origin }) => origin?.event === from))
        noteUse("", from.index, event.index);
    }
  }
  const alive = new Int32Array(events.length + 1);
  for (const [from, to] of lives.values()) {
    alive[from]++;
    alive[to]--;
  }
  for (let index = 1; index < alive.length; index++) alive[index] += alive[index - 1];
  return greatest(alive);
}
