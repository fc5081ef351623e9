// How experiments on a decision reorder its suspects.
import type { Event } from "../../read/event.ts";
import type { Ranked } from "../attribution/rank.ts";
import { actingStep } from "../replay/behavior.ts";
import type { Test } from "./tests.ts";

/** It has no weight, since what was measured is not ranked against what was inferred. */
const SIGNAL = { name: "experiment", weight: 0, showsFault: true, find: () => [] };

export interface Retested {
  ranked: Ranked[];
  /** The test that found the first suspect needed. */
  lead?: Test;
  /** It alone is needed, or it was the clear cause already, and on the run's own model. */
  isBorneOut: boolean;
  /** The test that counts against what was the first suspect. */
  doubt?: Test;
}

/**
 * Needed sources come first, and those that were not needed last. But a sound action needs its request and its lookups
 * too, so a request never becomes a suspect this way, and a clear cause leads until a test counts against it.
 */
export function retested(before: Ranked[], all: Test[], surface: Event, isClear: boolean): Retested {
  const tests = all.filter(({ decision }) => decision === actingStep(surface));
  const testOf = (event: Event | undefined): Test | undefined => tests.find(({ source }) => source === event);
  const added = tests
    .filter(({ verdict, source }) => verdict === "needed" && source.kind !== "input")
    .filter(({ source }) => !before.some(({ event }) => event === source))
    .map(({ source }): Ranked => ({ event: source, points: 0, clues: [] }));
  const first = testOf(before[0]?.event);
  const doubt = first?.verdict === "needed" ? undefined : first;
  const stays = isClear && !doubt ? before[0]?.event : undefined;
  const placeOf = ({ event }: Ranked): number =>
    event === stays ? 0 : { needed: 1, disputed: 2, "not-needed": 3 }[testOf(event)?.verdict ?? "disputed"];
  const ranked = [...before, ...added]
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((suspect) => {
      const { event, clues } = suspect;
      const reason = testOf(event)?.words;
      return reason ? { ...suspect, clues: [{ event, reason, strength: 1, signal: SIGNAL }, ...clues] } : suspect;
    });
  const needed = ranked.flatMap(({ event }) => testOf(event) ?? []).filter(({ verdict }) => verdict === "needed");
  const lead = needed.find(({ source }) => source === ranked[0].event);
  const standsAlone = needed.length === 1 && needed[0].alternatives.length === 0;
  return { ranked, lead, doubt, isBorneOut: lead?.ownModel !== undefined && (lead.source === stays || standsAlone) };
}
