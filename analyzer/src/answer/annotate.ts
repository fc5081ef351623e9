import {
  type Annotation,
  type Finding,
  InputError,
  listed,
  type NewAnnotation,
  NotFoundError,
  oneLine,
  type Report,
  stepName,
  type TraceRecord,
} from "@headwater/model";
import { findingName, nameOf, oneOfEachName, plainTitle } from "../judge/annotations/feedback.ts";
import { toRecord } from "../judge/annotations/records.ts";
import type { Run } from "../link/run.ts";
import { findEvent } from "./find-event.ts";

/** An annotation, and the record that makes it part of the run once it is stored. */
export interface DraftAnnotation {
  annotation: Annotation;
  /** Absent if the same person's same word stands already. */
  record?: TraceRecord;
}

/** The server adds `caller`, which no request may hold. */
export type Given = NewAnnotation & Pick<Annotation, "caller">;

type Said = Pick<Report, "attribution" | "findings" | "annotations">;

/** Step numbers and suspects can change as records come, so the event is fixed by its id now. */
export function annotate(run: Run, said: Said, given: Given, at: string): DraftAnnotation {
  if (run.events.length === 0) throw new InputError("The run has no events to annotate.");
  if (given.verdict) return onFinding(run, said, given, at);
  const leading = said.attribution?.suspects[0]?.event;
  const reference = given.event ?? (given.cause ? leading : undefined);
  if (given.cause && reference === undefined)
    throw new InputError("The run has no suspect to confirm. Name the step where its failure began.");
  const event = reference === undefined ? undefined : findEvent(run, reference);
  const cause = given.cause ? (event?.id === leading ? "confirmed" : "corrected") : undefined;
  const annotation: Annotation = { ...given, at, event: event?.id, cause };
  return { annotation, record: toRecord(annotation, (event ?? run.events[0]).span.traceId) };
}

function onFinding(run: Run, { findings, annotations }: Said, given: Given, now: string): DraftAnnotation {
  const found = findingMeant(run, oneOfEachName(findings), given);
  const { by, caller, verdict, note } = given;
  const last = annotations.findLast(
    ({ finding, check, event }) => findingName(finding, check, event) === nameOf(found),
  );
  const isSame = last?.by === by && last.caller === caller && last.verdict === verdict;
  if (isSame && (!note || note === last.note)) return { annotation: last };
  // The latest word must win, even if the last one came from a clock that is ahead.
  const at = last && BigInt(last.at) >= BigInt(now) ? `${BigInt(last.at) + 1n}` : now;
  const annotation = {
    at,
    event: found.events.at(0),
    verdict,
    finding: found.rule,
    check: found.check,
    by,
    caller,
    note,
  };
  const home = run.withId(found.events[0]) ?? run.events[0];
  return { annotation, record: toRecord(annotation, home.span.traceId) };
}

/** The one that is named in full, or else the only one that fits, or else the only one of those that is not low. */
function findingMeant(run: Run, findings: Finding[], given: NewAnnotation): Finding {
  const event = given.event === undefined ? undefined : findEvent(run, given.event).id;
  const fitting = findings.filter(
    ({ rule, check = "", events }) =>
      (given.finding ?? rule) === rule &&
      plainTitle(given.check ?? check) === plainTitle(check) &&
      (event ?? events[0]) === events[0],
  );
  const exact = fitting.filter((finding) => nameOf(finding) === findingName(given.finding, given.check, event));
  const grave = fitting.filter(({ severity }) => severity !== "low");
  const meant = [exact, fitting, grave].find(({ length }) => length === 1);
  if (meant) return meant[0];

  const describe = ({ rule, check, events }: Finding): string => {
    const step = run.withId(events[0]);
    return `${rule}${check ? ` "${oneLine(check, 200)}"` : ""}${step ? ` at ${stepName(step)}` : ""}`;
  };
  const names = (some: Finding[]): string => listed(some.map(describe), 12);
  if (fitting.length > 1)
    throw new InputError(`Name the finding by its event, its rule or its check. These fit: ${names(fitting)}.`);
  throw new NotFoundError(`The run has no such finding. It has ${names(findings) || "none"}.`);
}
