import type { FailureClass, Finding, Opinion, Spectrum } from "@headwater/model";
import type { Reach } from "../../../link/graph/reach.ts";
import type { Run } from "../../../link/run.ts";
import type { Event } from "../../../read/event.ts";
import type { Test } from "../../tested/tests.ts";

export interface Judged extends Run {
  findings: Finding[];
  spectrum?: Spectrum;
  opinion?: Opinion;
  tests?: Test[];
}

/** A failed run, as the signals see it. */
export interface Failure extends Judged {
  surface: Event;
  /** The steps that could be to blame: up to the surface, and not errors that were recovered. */
  candidates: Event[];
  /** The model calls among them that spoke for themselves. */
  speakers: Event[];
  /** What the surface depends on by strong edges, each with the first link of its way there. */
  upstream: Reach;
}

/** One reason to suspect one step. */
export interface Clue {
  event: Event;
  /** From 0 to 1. The signal's weight multiplies it. */
  strength: number;
  /** The trace shows the fault itself, and not just something that often goes with one. */
  isProof?: boolean;
  /** Completes "It began at step 12, where ...". */
  reason: string;
  class?: FailureClass;
  evidence?: Event[];
}

/** `earlier` has the clues of the signals that are listed before it. */
export type Signal = (failure: Failure, earlier: Clue[]) => Iterable<Clue>;

/** Trouble breeds trouble, so of like clues the first keeps its strength, the second half of it, and so on. */
export function earliestFirst(clues: Clue[]): Clue[] {
  return clues
    .sort((a, b) => a.event.index - b.event.index)
    .map((clue, place) => ({ ...clue, strength: clue.strength / (place + 1) }));
}
