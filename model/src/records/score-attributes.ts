// A score on the wire is OpenTelemetry's evaluation event. This file imports nothing, so the SDK can bundle it.

export const SCORE_EVENT = "gen_ai.evaluation.result";

export const SCORE = {
  name: "gen_ai.evaluation.name",
  /** On whatever scale the evaluator has. */
  value: "gen_ai.evaluation.score.value",
  label: "gen_ai.evaluation.score.label",
  explanation: "gen_ai.evaluation.explanation",
  /** On our own scale: from 0, the worst, to 1, or a boolean. */
  score: "headwater.score",
  /** The step's id. One that was read from inside another's span has no span to be named by. */
  event: "headwater.score.event",
} as const;

const LOW =
  "fail failed failure bad poor wrong incorrect false negative thumbs_down dislike " +
  "unhelpful not_helpful irrelevant not_relevant unsafe toxic hallucinated";
const OTHER =
  "pass passed success good correct true positive thumbs_up like neutral helpful relevant safe non_toxic factual";

/** In any case, and with any of the usual separators. It has no flags, since Python reads it too. */
function anyOf(labels: string): RegExp {
  const spelled = (label: string): string =>
    label.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`).replace("_", "[ _-]?");
  return new RegExp(`^(?:${labels.split(" ").map(spelled).join("|")})$`);
}

export const LOW_LABEL = anyOf(LOW);
/** These are structure. Any other label is content. */
export const KNOWN_LABEL = anyOf(`${LOW} ${OTHER}`);
