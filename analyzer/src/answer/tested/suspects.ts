// How experiments on a decision reorder its suspects.
import type { Event } from "../../read/event.ts";
import type { Ranked } from "../attribution/rank.ts";
import { actingStep } from "../replay/behavior.ts";
import { isDecisive, type Test } from "./tests.ts";

/** It has no weight, since what was measured is not ranked against what was inferred. */
const SIGNAL = { name: "experiment", weight: 0, showsFault: true, find: () => [] };

export interface Retested {
  ranked: Ranked[];
  /** The test that found the first suspect needed. */
  lead?: Test;
  /** It was the clear cause already, or it alone is needed and something else points at it. */
  isBorneOut: boolean;
  /** The test that counts against what was the first suspect. */
  doubt?: Test;
  /** Tests of the first suspect that change nothing, such as those on another model. */
  asides: Test[];
}

/**
 * Needed sources come first, and those that were not needed last. But a sound action needs its request and its lookups
 * too, so a request never becomes a suspect this way, a lookup moves up only if it shows a fault or nothing else is
 * needed, and a clear cause leads until a test counts against it.
 */
export function retested(before: Ranked[], all: Test[], surface: Event, isClear: boolean): Retested {
  const own = all.filter(({ decision }) => decision === actingStep(surface));
  const tests = own.filter(isDecisive);
  const testOf = (event: Event | undefined): Test | undefined => tests.find(({ source }) => source === event);
  const added = tests
    .filter(({ verdict, source }) => verdict === "needed" && source.kind !== "input")
    .filter(({ source }) => !before.some(({ event }) => event === source))
    .map(({ source }): Ranked => ({ event: source, points: 0, clues: [] }));
  const first = testOf(before[0]?.event);
  const doubt = first?.verdict === "needed" ? undefined : first;
  const stays = isClear && !doubt ? before[0]?.event : undefined;
  const isImplicated = ({ source, isOnlyNeed }: Test): boolean =>
    isOnlyNeed ||
    before.some(
      ({ event, clues }) =>
        event === source && clues.some(({ signal }) => signal.showsFault && signal.name !== "opinion"),
    );
  const placeOf = ({ event }: Ranked): number => {
    const test = testOf(event);
    if (event === stays) return 0;
    if (test?.verdict === "needed" && (test === first || isImplicated(test))) return 1;
    return test?.verdict === "not-needed" ? 3 : 2;
  };
  const ranked = [...before, ...added]
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((suspect) => {
      const { event, clues } = suspect;
      const reason = testOf(event)?.words;
      return reason ? { ...suspect, clues: [{ event, reason, strength: 1, signal: SIGNAL }, ...clues] } : suspect;
    });
  const needed = ranked.flatMap(({ event }) => testOf(event) ?? []).filter(({ verdict }) => verdict === "needed");
  const lead = needed.find(({ source }) => source === ranked[0].event);
  const standsAlone = needed.length === 1 && needed[0].alternatives.length === 0 && isImplicated(needed[0]);
  const asides = own.filter((test) => !isDecisive(test) && test.source === ranked[0]?.event);
  return { ranked, lead, doubt, asides, isBorneOut: lead !== undefined && (lead.source === stays || standsAlone) };
}
