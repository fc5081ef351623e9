import { authorWords, oneLine } from "@headwater/model";
import type { NamedCause } from "../../judge/annotations/judgement.ts";
import type { Ranked, SignalClue } from "./rank.ts";

/** It has no weight, since a person's word is not ranked against the evidence. */
const ANNOTATION_SIGNAL = { name: "annotation", weight: 0, showsFault: true, find: () => [] };

/** Puts a person's cause before the ranker's suspects, with whatever the ranker holds against it. */
export function leadWith({ event, annotation }: NamedCause, ranked: Ranked[], most: number): Ranked[] {
  const own = ranked.find((suspect) => suspect.event === event);
  const note = annotation.note ? `: “${oneLine(annotation.note, 200)}”` : "";
  const reason = `a person, ${authorWords(annotation)}, ${annotation.cause === "confirmed" ? "confirmed" : "named"} this as the cause${note}`;
  const clue: SignalClue = { event, reason, strength: 1, signal: ANNOTATION_SIGNAL };
  // The ranker's signs of a fault stay first, so that confirming a cause does not move the run to another incident.
  const clues = own?.clues[0].signal.showsFault ? [...own.clues, clue] : [clue, ...(own?.clues ?? [])];
  const lead = { event, points: own?.points ?? 0, clues };
  return [lead, ...ranked.slice(0, most).filter((suspect) => suspect !== own)];
}
