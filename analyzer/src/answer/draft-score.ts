import { bareLog, InputError, type NewScore, SCORE, SCORE_EVENT, type Score, type TraceRecord } from "@headwater/model";
import { readScore } from "../judge/annotations/scores.ts";
import type { Run } from "../link/run.ts";
import { findEvent } from "./find-event.ts";

const FIELDS = ["name", "score", "value", "label", "explanation"] as const;

/** A score, and the record that makes it part of the run once it is stored. */
export function draftScore(run: Run, given: NewScore, at: string): { score: Score; record: TraceRecord } {
  const event = given.event === undefined ? undefined : findEvent(run, given.event);
  const home = event ?? run.events[0];
  if (!home) throw new InputError("The run has no events to score.");
  const attributes = Object.fromEntries([
    ...FIELDS.flatMap((field) => (given[field] === undefined ? [] : [[SCORE[field], given[field]]])),
    ...(event ? [[SCORE.event, event.id]] : []),
  ]);
  return {
    score: { ...readScore(attributes, at), event: event?.step ? event.id : undefined },
    record: { ...bareLog(home.span.traceId, at), name: SCORE_EVENT, attributes },
  };
}
