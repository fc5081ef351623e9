// A signature shows who made the report and the page. This shows whether they follow from the records.
import { ANALYZER_VERSION, bundleReport } from "@headwater/analyzer";
import { type Bundle, type BundleProblem, PAGE_LAYOUT, pointerTo, recordsOf, renderPage } from "@headwater/audit";
import { BundleInputs, type BundleReport, type Json, oneLine, sameJson } from "@headwater/model";

export interface Recomputed {
  report: "same" | "different";
  problems: BundleProblem[];
  notices: string[];
}

export function recompute(bundle: Bundle, page: string | undefined): Recomputed {
  const { version } = bundle.analysis;
  const fresh = freshReport(bundle);
  if ("report" in fresh && sameJson(bundle.report as Json, fresh.report as Json)) {
    const analysis = { version, inputs: fresh.inputs };
    if (page === undefined || page === renderPage({ ...bundle, analysis, report: fresh.report }))
      return { report: "same", problems: [], notices: [] };
    if (bundle.about.page?.layout === PAGE_LAYOUT)
      return { report: "same", problems: [{ at: "page", message: "The page does not show the report." }], notices: [] };
    const notice =
      "The page is as it was signed, but this version lays pages out differently, so it cannot confirm that the page shows the report.";
    return { report: "same", problems: [], notices: [notice] };
  }

  const at = "report" in fresh ? pointerTo(["report", ...firstDifference(bundle.report, fresh.report)]) : "/analysis";
  const message = "report" in fresh ? "The records give another report" : `The records give no report (${fresh.error})`;
  if (version === ANALYZER_VERSION)
    return { report: "different", problems: [{ at, message: `${message}.` }], notices: [] };
  const notice =
    `${message} with this version of the analyzer, ${ANALYZER_VERSION}; see ${oneLine(at, 200)}. The bundle names ` +
    `version ${version}. Its report${page ? " and page are" : " is"} as signed, and only the signer's word until that version confirms it.`;
  return { report: "different", problems: [], notices: [notice] };
}

function freshReport({
  about,
  analysis,
  traces,
}: Bundle): { report: BundleReport; inputs: BundleInputs } | { error: string } {
  const inputs = BundleInputs.safeParse(analysis.inputs).data;
  if (!inputs) return { error: "the inputs are not those that the analyzer takes" };
  try {
    return bundleReport(about.run, recordsOf(traces), inputs, about.event);
  } catch (error) {
    // Whoever holds a key can seal any text, so nothing is known of these records' shape.
    return { error: oneLine((error as Error).message, 200) };
  }
}

function firstDifference(a: unknown, b: unknown): string[] {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return [];
  const [left, right] = [a, b].map((value) => new Map<string, Json>(Object.entries(value)));
  const differs = (key: string): boolean =>
    left.has(key) !== right.has(key) || !sameJson(left.get(key), right.get(key));
  const key = [...left.keys(), ...right.keys()].find(differs);
  return key === undefined ? [] : [key, ...firstDifference(left.get(key), right.get(key))];
}
