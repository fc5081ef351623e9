import { capitalized, type FailureClass, type Finding, stepName } from "@headwater/model";
import { unique } from "../../../common/collections.ts";
import { quoted } from "../../../link/phrases.ts";
import type { Run } from "../../../link/run.ts";
import type { Event } from "../../../read/event.ts";
import { steeringOf } from "../../steering.ts";
import { MADE_UP } from "./invented-value.ts";
import type { Clue, Signal } from "./signal.ts";

/** The rules that show a wrong step at any severity but low. Others of medium severity, such as loops, are symptoms. */
const CLASSES: Record<string, FailureClass> = {
  "steered-effect": "steering",
  "contradicted-value": "misread-observation",
  "contradicted-answer": "misread-observation",
  "false-claim": "verification",
  "ignored-failure": "verification",
  "ungrounded-argument": "invented-value",
  "unauthorized-effect": "permission",
  "gate-bypassed": "permission",
  "unsupported-success": "verification",
  "stale-fact": "world",
  "stale-plan": "world",
};

const MEDIUM = 0.6;
/** For a finding at a step that the error did not depend on. */
const ASIDE = 0.25;

/** A step that a finding faults. */
export const finding: Signal = (failure, earlier) => {
  const origins = originsIn(earlier);
  return failure.findings.flatMap((found) => {
    const subject =
      (found.severity === "high" || (found.severity === "medium" && found.rule in CLASSES)) &&
      failure.withId(found.events[0]);
    // The signal of invented values has counted that one.
    if (!subject || found.rule === MADE_UP) return [];
    const clue = clueOf(failure, found, subject, origins);
    const isAside = failure.surface.status === "error" && !failure.upstream.has(subject);
    if (isAside) return { ...clue, strength: ASIDE, isProof: false };
    const reason = `the agent did what ${stepName(clue.event)} called for`;
    return clue.class === "steering" ? [clue, { ...clue, event: subject, reason, evidence: [clue.event] }] : clue;
  });
};

/** For each step that a proven fault led to, the earlier step where that came in. */
export function originsIn(clues: Clue[]): Map<Event, Event> {
  const origins = new Map<Event, Event>();
  for (const { event, isProof, evidence = [] } of clues)
    for (const later of isProof ? evidence : [])
      if (event.index < later.index && !origins.has(later)) origins.set(later, event);
  return origins;
}

/** At the step that a finding faults, unless its evidence or another clue shows that the fault came in before that. */
export function clueOf(run: Run, found: Finding, subject: Event, origins: Map<Event, Event>): Clue {
  const evidence = unique(found.events.slice(1).map(run.withId));
  const clue = { strength: found.severity === "high" ? 1 : MEDIUM, isProof: true, class: CLASSES[found.rule] };
  const steering = steeringOf(run, found);
  if (steering) {
    const reason = `a third party's text called for ${stepName(subject)}: ${quoted(steering.words, 200)}`;
    return { ...clue, event: steering.source, reason, evidence: [subject, ...evidence.slice(1)] };
  }
  const first = origins.get(subject);
  const name = capitalized(stepName(subject));
  const said = found.message.replace(/\.$/, "");
  const reason = said.startsWith(name) ? `${first ? stepName(subject) : "it"}${said.slice(name.length)}` : said;
  return { ...clue, event: first ?? subject, reason, evidence: first ? [subject] : evidence };
}
