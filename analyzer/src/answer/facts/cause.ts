import {
  type Attribution,
  type Cause,
  type CauseSignature,
  clearCause,
  type Finding,
  groupBy,
  oneLine,
  type RunFacts,
  type Suspect,
} from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { plainTitle, withoutFullStop } from "../../judge/annotations/feedback.ts";
import type { Run } from "../../link/run.ts";
import { type Event, isAction, isEffect } from "../../read/event.ts";
import { SIGNALS } from "../attribution/signals/index.ts";
import { findEvent } from "../find-event.ts";
import { masked } from "./masked.ts";
import { titleOf } from "./title.ts";

type Likeness = Pick<CauseSignature, "place" | "reason" | "detail"> &
  Pick<Cause, "finding" | "severity" | "rootCauseUnknown"> & { event?: Event };

/**
 * The cause of the run's failure, and the faults among the findings for which it needs attention.
 * A finding files a run under the same incident whether the run failed or not.
 */
export function causesOf(run: Run, failure: Attribution | null, firm: Finding[], agent: string): RunFacts["causes"] {
  const surface = failure && findEvent(run, failure.surface);
  const clear = faultsOf(run, failure, firm);
  const known = clear.length === 0 && surface ? [errorLead(run, surface) ?? leadOf(run)] : clear;
  const alike = groupBy(known, kindOf);
  const showed = surface?.status === "error" ? `${placeOf(surface)}: ${errorOf(run, surface) || "failed"}` : "";
  return Array.from(alike.values(), (faults) => {
    const [{ event, finding, severity = finding?.severity, rootCauseUnknown, ...likeness }] = faults;
    const signature = { clear: clear.length > 0, agent, ...likeness };
    return {
      signature,
      title: likeness.reason === "opinion" ? withoutFullStop(finding?.check ?? "") : titleOf(signature),
      event: (event ?? surface)?.id ?? "",
      surface: showed,
      finding,
      severity,
      rootCauseUnknown,
      flagged: unique(faults.flatMap((fault) => [fault.event?.id, fault.finding?.events[0]])),
    };
  });
}

/**
 * Each check and opinion names a fix of its own. One fault sets off many of our rules, so of those only the cause
 * of the failure is filed, or else the worst, with its repeats. A grave finding about other steps is filed too, or
 * to dismiss the first incident would hide it.
 */
function faultsOf(run: Run, failure: Attribution | null, firm: Finding[]): Likeness[] {
  // Where a check has named the fix, the judge's agreement is no second incident.
  const checked = new Set(firm.flatMap(({ basis, check, events }) => (check && basis !== "model" ? events[0] : [])));
  const found = firm.flatMap((one) => (one.basis === "model" && checked.has(one.events[0]) ? [] : ofFinding(run, one)));
  const suspect = clearCause(failure);
  const began = suspect && ofSuspect(run, suspect, firm);
  const chief = began ?? found.find(({ reason }) => reason === "finding");
  const kinds = new Set(chief && [kindOf(chief)]);
  const told = new Set([...(chief?.finding?.events ?? []), ...(suspect ? [suspect.event, ...suspect.evidence] : [])]);
  for (const fault of found) {
    const { severity, events = [] } = fault.finding ?? {};
    if (fault.reason !== "finding" || severity !== "high") continue;
    // One text can steer several effects, and each is a harm of its own.
    const own = fault.finding?.rule === "steered-effect" ? events.slice(0, 1) : events;
    if (!own.some((id) => told.has(id))) kinds.add(kindOf(fault));
    for (const id of events) told.add(id);
  }
  const filed = found.filter((fault) => fault.reason !== "finding" || kinds.has(kindOf(fault)));
  if (began) return [{ ...began, severity: firm.find(({ basis }) => basis !== "model")?.severity }, ...filed];
  const error = failure && ownError(failure);
  const isApart = error && !firm.some(({ basis, events }) => basis !== "model" && events.includes(error.event));
  return isApart ? [...filed, { ...ofSuspect(run, error, firm), rootCauseUnknown: true }] : filed;
}

const kindOf = ({ place, reason, detail }: Likeness): string => JSON.stringify([place, reason, detail]);

/** An error that nothing earlier explains may not be where the run went wrong, but it is one problem wherever it recurs. */
function ownError({ surface, suspects }: Attribution): Suspect | undefined {
  // A finding that is no clear cause of it has an incident of its own.
  const first = suspects.find(({ signals }) => signals.some((signal) => signal !== "finding"));
  return first?.event === surface && first.signals[0] === "unrecovered-error" ? first : undefined;
}

/** The lead that a run would be filed under, had it failed with no error and no clear cause. */
export function lookalikeOf(run: Run, agent: string): CauseSignature {
  const { event: _, ...likeness } = leadOf(run);
  return { clear: false, agent, ...likeness };
}

/** Every reply is a model call, so what tells those apart is the call that they misreport. */
function ofFinding(run: Run, finding: Finding): Likeness {
  const { rule, check, events } = finding;
  const event = run.withId(events[0]);
  // The judge may fault a call or the reply that led to it, so its title alone says what the fault is.
  if (rule === "opinion") return { event, finding, place: "", reason: "opinion", detail: plainTitle(check ?? "") };
  const action =
    events
      .slice(0, 2)
      .map((id) => actionWith(run, id))
      .find(Boolean) ?? event;
  return {
    event,
    finding,
    place: action ? placeOf(action) : "",
    reason: check ? "check" : "finding",
    detail: oneLine(check ?? rule, 200),
  };
}

function ofSuspect(run: Run, { event: id, signals, evidence }: Suspect, findings: Finding[]): Likeness {
  // Only a person's word makes a clear cause of a step that shows no fault.
  const showsFault = (signal: string): boolean => SIGNALS.some((known) => known.name === signal && known.showsFault);
  const faults = signals.filter(showsFault);
  const reason = faults.find((signal) => signal !== "finding") ?? faults[0] ?? "annotation";
  const event = findEvent(run, id);
  const found =
    reason === "finding" &&
    findings.find(({ events }) => events[0] === id || (events[0] === evidence[0] && events[1] === id));
  if (found) return { ...ofFinding(run, found), event };
  if (reason === "unrecovered-error") {
    const refused = event.details?.approval?.decision === "rejected";
    return { event, reason, place: placeOf(event), detail: refused ? "a person refused" : errorOf(run, event) };
  }
  // Every slip of a model is at a model call, so what tells them apart is the action that it led to.
  const action = [id, ...evidence]
    .map((cited) => actionWith(run, cited))
    .find((step) => step && step.index >= event.index);
  const invented = reason === "invented-value" && action ? run.uses[action.index] : [];
  const names = unique(invented.map((use) => (use.whole && use.grounding === "ungrounded" ? use.key : undefined)));
  return { event, reason, place: placeOf(action ?? event), detail: masked(names.sort().join(", ")) };
}

function errorLead(run: Run, surface: Event): Likeness | undefined {
  const isError = surface.status === "error" && surface.kind !== "outcome";
  return isError ? at(surface, "error", errorOf(run, surface)) : undefined;
}

/** With no clear cause and no error, the most telling plain fact about the run. */
function leadOf(run: Run): Likeness {
  const change = run.where(isEffect).find((step) => step.status === "ok");
  if (change) return at(change, "first-effect");
  const last = run.steps.findLast(isAction);
  return last ? at(last, "no-effect") : { reason: "no-effect", place: "", detail: "" };
}

function actionWith({ withId }: Run, id: string): Event | undefined {
  const event = withId(id);
  return event && isAction(event) ? event : undefined;
}

function at(event: Event, reason: string, detail = ""): Likeness {
  return { event, reason, place: placeOf(event), detail };
}

function placeOf(event: Event): string {
  if (event.kind === "outcome") return masked(event.name);
  return isAction(event) ? oneLine(event.name, 200) : event.kind;
}

function errorOf({ uses }: Run, event: Event): string {
  return masked(event.error ?? "", unique(uses[event.index].map((use) => (use.whole ? use.value.text : undefined))));
}
