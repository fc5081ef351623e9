import {
  type Annotation,
  authorWords,
  isoTime,
  listed,
  oneLine,
  type Report,
  type Score,
  scoreWords,
  senderWords,
  stepName,
} from "@headwater/model";
import { type Paragraph, section } from "../terminal/story.ts";
import { bullet, capped, type Telling } from "./parts.ts";

/** Newest first, since the latest verdict is the one that stands. */
export function annotationsSection({ annotations, events }: Report, telling: Telling): Paragraph {
  const lines = capped(annotations.toReversed(), 5, telling, (annotation) => {
    const event = events.find(({ id }) => id === annotation.event);
    return bullet(annotationWords(annotation, event ? stepName(event) : annotation.event));
  });
  return section("What people said", lines);
}

export function annotationWords(annotation: Annotation, event: string | undefined): string {
  const { at, cause, score, note, verdict, finding, check } = annotation;
  const named = `the finding ${finding}${check ? ` "${check}"` : ""}${event ? ` at ${event}` : ""}`;
  const target = event ?? "the run";
  const mark = event ? undefined : score === 0 ? "failed" : score === 1 ? "good" : undefined;
  const deeds = [
    ...(verdict ? [`${verdict === "withdrawn" ? "took back the word on" : verdict} ${named}`] : []),
    ...(cause ? [cause === "confirmed" ? `confirmed ${target} as the cause` : `corrected the cause to ${target}`] : []),
    ...(score === undefined ? [] : [`scored ${target} ${score}${mark ? ` (${mark})` : ""}`]),
  ];
  const time = isoTime(at).slice(0, 16).replace("T", " ");
  return `${authorWords(annotation)}, ${time} UTC, ${listed(deeds) || `noted on ${target}`}${note ? `: ${note}` : "."}`;
}

/** The low ones first. */
export function scoresSection({ scores, events }: Report, telling: Telling): Paragraph {
  const lines = capped(
    scores.toSorted((a, b) => Number(b.isLow) - Number(a.isLow)),
    5,
    telling,
    (score) => {
      const event = events.find(({ id }) => id === score.event);
      return bullet(scoreLine(score, event && stepName(event)), score.isLow ? "bad" : undefined);
    },
  );
  return section("Scores", lines);
}

export function scoreLine(score: Score, event: string | undefined): string {
  const why = score.explanation ? ` ${oneLine(score.explanation, 500)}` : "";
  const sender = senderWords(score.caller);
  return `${scoreWords(score)}${score.isLow ? " (low)" : ""}, for ${event ?? "the run"}${sender ? `, from ${sender}` : ""}.${why}`;
}
