import { type Finding, type Why, withFeedbackWords } from "@headwater/model";
import { unique } from "../../common/collections.ts";

const MAX_CITED = 6;

export function findingsPart(found: Finding[]): Why["findings"] {
  return {
    rules: unique(found.map(({ rule }) => rule)),
    statements: found.map(({ message, severity, basis, events, feedback }) => ({
      text: `${message} (${withFeedbackWords({ feedback }, severity, ...(basis === "model" ? ["a model's opinion"] : []))})`,
      events: events.slice(0, MAX_CITED),
      inferred: basis === "inferred" || basis === "model",
    })),
  };
}
