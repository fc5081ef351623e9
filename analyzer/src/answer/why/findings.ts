import { type Finding, oneLine, type Quote, stepName, type Why, withFeedbackWords } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import type { Run } from "../../link/run.ts";

const MAX_CITED = 6;

export function findingsPart({ withId }: Run, found: Finding[]): Why["findings"] {
  const quoted = ({ event, text }: Quote): string => {
    const step = withId(event);
    return ` It quotes ${step ? stepName(step) : "the trace"}: “${oneLine(text, 300)}”`;
  };
  return {
    rules: unique(found.map(({ rule }) => rule)),
    statements: found.map(({ message, severity, basis, events, feedback, quotes = [] }) => ({
      text: `${message} (${withFeedbackWords({ feedback }, severity, ...(basis === "model" ? ["a model's opinion"] : []))})${quotes.map(quoted).join("")}`,
      events: events.slice(0, MAX_CITED),
      inferred: basis === "inferred" || basis === "model",
    })),
  };
}
