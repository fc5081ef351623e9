import { groupBy, isDismissed } from "@headwater/model";
import { maxBy } from "../../common/collections.ts";
import { classOfError } from "../../judge/error-class.ts";
import { walk } from "../../link/graph/graph.ts";
import { Reach } from "../../link/graph/reach.ts";
import { type Event, isStep } from "../../read/event.ts";
import { speakersAmong } from "./material.ts";
import { SIGNALS, type WeightedSignal } from "./signals/index.ts";
import type { Clue, Failure, Judged } from "./signals/signal.ts";

export interface SignalClue extends Clue {
  signal: WeightedSignal;
}

export interface Ranked {
  event: Event;
  points: number;
  /** Strongest first, and one for each signal. */
  clues: SignalClue[];
}

/** A fault that follows an earlier one is most often its consequence. */
const LATER_FAULT = 0.5;
const PASSING = new Set(["timeout", "transient-tool"]);
const UNRELATED = 0.25;
/** A clue of this strength from a signal that shows a fault is taken as one. */
const CERTAIN = 0.75;

export function failureOf(run: Judged, surface: Event): Failure {
  const recovered = (event: Event): boolean => event.status === "error" && event.recoveredBy !== undefined;
  const askedInVain = new Set(
    run.steps
      .filter((step) => recovered(step) && step.requestedBy?.reply?.calls.length === 1)
      .map((step) => step.requestedBy),
  );
  const candidates = run.steps.filter(
    (event) =>
      event === surface ||
      ((event.index < surface.index || !isStep(surface)) && !recovered(event) && !askedInVain.has(event)),
  );
  return {
    ...run,
    findings: run.findings.filter(({ basis }) => basis !== "model"),
    surface,
    candidates,
    speakers: speakersAmong(candidates),
    upstream: walk(run, [surface], "causes"),
  };
}

/** The clues for each decision. A model call and the one call that it asked for are one decision. */
export function gatherClues(failure: Failure): SignalClue[][] {
  const candidates = new Reach(failure.events.length);
  for (const event of failure.candidates) candidates.add(event);
  const clues: SignalClue[] = [];
  for (const signal of SIGNALS) {
    for (const clue of signal.find(failure, [...clues]))
      if (candidates.has(clue.event)) clues.push({ signal, ...clue });
  }
  // A timeout or an outage is not the doing of a step that the failed call did not depend on.
  const { surface, upstream } = failure;
  if (surface.kind === "tool" && surface.status === "error" && PASSING.has(classOfError(surface))) {
    for (const clue of clues) if (!upstream.has(clue.event)) clue.strength *= UNRELATED;
  }
  const decisionOf = (event: Event): Event =>
    event.requestedBy && (event.requestedBy.reply?.calls.length ?? 0) <= 1 ? event.requestedBy : event;
  const faults = clues.filter(({ signal, strength }) => signal.showsFault && strength >= CERTAIN);
  const firstFault = maxBy(
    faults.map(({ event }) => decisionOf(event)),
    (event) => -event.index,
  );
  return Array.from(
    groupBy(clues, (clue) => decisionOf(clue.event)),
    ([decision, all]) =>
      strongestOfEach(all).map((clue) => {
        const follows = clue.signal.showsFault && firstFault !== undefined && decision.index > firstFault.index;
        return follows ? { ...clue, strength: clue.strength * LATER_FAULT } : clue;
      }),
  );
}

/** One clue for each signal. */
function strongestOfEach(clues: SignalClue[]): SignalClue[] {
  const kept: SignalClue[] = [];
  for (const clue of clues) {
    const at = kept.findIndex(({ signal }) => signal === clue.signal);
    if (at < 0) kept.push(clue);
    else if (clue.strength > kept[at].strength) kept[at] = clue;
  }
  return kept;
}

export function pointsOf({ signal, strength }: SignalClue): number {
  return signal.weight * strength;
}

export function rank(failure: Failure): Ranked[] {
  return gatherClues({ ...failure, findings: failure.findings.filter((finding) => !isDismissed(finding)) })
    .map((clues) => ({
      clues: clues.sort((a, b) => pointsOf(b) - pointsOf(a)),
      event: clues[0].event,
      points: clues.reduce((sum, clue) => sum + pointsOf(clue), 0),
    }))
    .sort((a, b) => b.points - a.points || a.event.index - b.event.index);
}
