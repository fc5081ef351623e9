import { type Annotation, type Attribution, InputError, type NewAnnotation, type TraceRecord } from "@headwater/model";
import { toRecord } from "../judge/annotations/records.ts";
import type { Run } from "../link/run.ts";
import { findEvent } from "./find-event.ts";

/** An annotation, and the record that makes it part of the run once it is stored. */
export interface DraftAnnotation {
  annotation: Annotation;
  record: TraceRecord;
}

/** Step numbers and suspects can change as records come, so the event is fixed by its id now. */
export function annotate(run: Run, blame: Attribution | null, given: NewAnnotation, at: string): DraftAnnotation {
  const leading = blame?.suspects[0]?.event;
  const reference = given.event ?? (given.cause ? leading : undefined);
  if (given.cause && reference === undefined)
    throw new InputError("The run has no suspect to confirm. Name the step where its failure began.");
  const event = reference === undefined ? undefined : findEvent(run, reference);
  const home = event ?? run.events[0];
  if (!home) throw new InputError("The run has no events to annotate.");
  const cause = given.cause ? (event?.id === leading ? "confirmed" : "corrected") : undefined;
  const annotation: Annotation = { ...given, at, event: event?.id, cause };
  return { annotation, record: toRecord(annotation, home.span.traceId) };
}
