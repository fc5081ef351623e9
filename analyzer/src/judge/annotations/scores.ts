import {
  type Annotation,
  CALLER_ATTRIBUTE,
  GEN_AI,
  groupBy,
  isScore,
  type JsonObject,
  LOW_LABEL,
  SCORE,
  Score,
  type TraceRecord,
} from "@headwater/model";
import { compare } from "../../common/collections.ts";
import { once } from "../../common/once.ts";
import type { Run } from "../../link/run.ts";
import { text } from "../../read/dialects/fields.ts";
import type { Event } from "../../read/event.ts";

/** A score as it came, with what may name the step that it is about. */
export interface SentScore {
  score: Score;
  traceId: string;
  spanId: string;
  responseId?: string;
}

const LOW_BELOW = 0.5;

/** The record itself may be one, and so may any of a span's events. */
export function scoresIn(record: TraceRecord): SentScore[] {
  const { traceId, spanId } = record;
  const sent = (attributes: JsonObject, at: string, about: string, caller?: string): SentScore => ({
    score: { ...readScore(attributes, at), ...(caller && { caller }) },
    traceId,
    spanId: text(attributes[SCORE.event]) ?? about,
    responseId: text(attributes[GEN_AI.responseId]),
  });
  if (isScore(record)) {
    const about = record.signal === "span" ? record.parentSpanId : spanId;
    // Only here, since a sender's claim is not taken out of a span's events.
    return [sent(record.attributes, record.start, about, text(record.attributes[CALLER_ATTRIBUTE]))];
  }
  return record.events.filter(isScore).map(({ attributes, time }) => sent(attributes, time, spanId));
}

export function readScore(attributes: JsonObject, at: string): Score {
  const [ours, theirs] = [attributes[SCORE.score], attributes[SCORE.value]];
  const score = Score.shape.score.safeParse(ours).data ?? (typeof theirs === "boolean" ? theirs : undefined);
  // A number that is off our scale is on some other.
  const value = [theirs, score === undefined && ours].find((figure) => typeof figure === "number");
  const label = text(attributes[SCORE.label]);
  return {
    at,
    name: text(attributes[SCORE.name]) ?? "score",
    score,
    value,
    label,
    explanation: text(attributes[SCORE.explanation]),
    isLow: LOW_LABEL.test(label ?? "") || Number(score) < LOW_BELOW,
  };
}

const responseOf = ({ responseId }: Event): string | undefined => responseId;

/** Each once, oldest first. One that names no step of the run is about the whole. */
export function placeScores(run: Run, sent: SentScore[]): Score[] {
  const byResponse = once(() => groupBy(run.where(responseOf), responseOf));
  const byFolded = once(
    () => new Map(run.steps.flatMap((step) => (step.folded ?? []).map(({ spanId }) => [spanId, step] as const))),
  );
  function stepOf({ spanId, responseId }: SentScore): Event | undefined {
    // An evaluator may report from a span of its own, so the response says more. Some gateways repeat their ids.
    const calls =
      (responseId &&
        byResponse()
          .get(responseId)
          ?.filter(({ step }) => step)) ||
      [];
    return calls.length === 1 ? calls[0] : spanId ? (run.withId(spanId) ?? byFolded().get(spanId)) : undefined;
  }
  const placed = sent.map((one): Score => {
    const event = stepOf(one);
    return { ...one.score, event: event?.step ? event.id : undefined };
  });
  return [...new Map(placed.map((score) => [JSON.stringify(score), score]))]
    .sort(([aText, a], [bText, b]) => compare(BigInt(a.at), BigInt(b.at)) || compare(aText, bText))
    .map(([, score]) => score);
}

/** A person's later score replaces their earlier one. The scores of users and evaluators all stand. */
export function hasLowScore(run: Run, sent: SentScore[], annotations: Annotation[]): boolean {
  const latest = new Map(annotations.flatMap(({ event, score }) => (score === undefined ? [] : [[event, score]])));
  return (
    sent.some(({ score }) => score.isLow) ||
    [...latest.values()].some((score) => score < LOW_BELOW) ||
    run.ofKind("outcome").some(({ details }) => details?.outcome?.verdict === "bad")
  );
}
