// What every surface takes a finding to mean, and how they speak of people's word on it.

import type { Source, SourceRecord } from "../across/track-record.ts";
import { oneLine, plural } from "../plumbing/text.ts";
import type { Finding } from "../run/report.ts";
import { authorWords } from "./callers.ts";

export const isDismissed = ({ feedback }: Pick<Finding, "feedback">): boolean => feedback?.verdict === "dismissed";

/** A careful person would want to see a run that has such a finding. Anything less sure is low. */
export const needsAttention = (finding: Pick<Finding, "severity" | "feedback">): boolean =>
  finding.severity !== "low" && !isDismissed(finding);

/** "medium, inferred, dismissed by kim", where the first two were given. */
export function withFeedbackWords({ feedback }: Pick<Finding, "feedback">, ...words: string[]): string {
  return [...words, ...(feedback ? [`${feedback.verdict} by ${authorWords(feedback)}`] : [])].join(", ");
}

/** A judge makes up its titles, so its findings go by the model. */
export function sourceOf({ rule, check, model }: Source): Source {
  return model === undefined ? { rule, check: check && oneLine(check, 200) } : { rule, model };
}

export function sourceKey(finding: Source): string {
  const { rule, check, model } = sourceOf(finding);
  return JSON.stringify([rule, check ?? "", model ?? ""]);
}

/** "This check has given 12 findings: 3 confirmed, 1 dismissed." */
export function recordWords({ check, model, findings, confirmed, dismissed }: SourceRecord): string {
  const source = model ? `The model ${oneLine(model, 80)}` : `This ${check ? "check" : "rule"}`;
  const words =
    confirmed + dismissed > 0
      ? `${confirmed.toLocaleString("en")} confirmed, ${dismissed.toLocaleString("en")} dismissed`
      : "none confirmed or dismissed yet";
  return `${source} has given ${plural(findings, "finding")}: ${words}.`;
}
