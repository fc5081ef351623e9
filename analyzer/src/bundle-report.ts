import { type BundleInputs, type BundleReport, isObject, type TraceRecord } from "@headwater/model";
import { analyze } from "./analysis.ts";

/**
 * What a bundle says of its records: about one event, or else about every effect. The inputs come back with only the
 * policy that applied, since the others may be another team's.
 */
export function bundleReport(
  runId: string,
  records: TraceRecord[],
  given: BundleInputs,
  event: string | null,
): { report: BundleReport; inputs: BundleInputs } {
  const policies = given.policies.map((text) => JSON.parse(text));
  // Whoever verifies it may have another table of prices, and must still get the same report.
  const analysis = analyze(runId, records, { ...given, policies, listPrices: false });
  const { run, gaps, effects } = analysis.report();
  const why = (event === null ? effects.map((effect) => effect.event) : [event]).map((id) => analysis.why(id));
  return {
    report: JSON.parse(JSON.stringify({ run, gaps, why }, wellFormed)),
    inputs: { ...given, policies: given.policies.filter((_, at) => policies[at] === analysis.policy) },
  };
}

/** Canonical JSON has no way to write half of a surrogate pair. */
function wellFormed(_key: string, value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (!isObject(value) || Object.keys(value).every((key) => key.isWellFormed())) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key.toWellFormed(), child]));
}
