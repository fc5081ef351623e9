import type { Analysis } from "@headwater/analyzer";

const UNAFFECTED = [undefined, "unknown", "no-recorded-dependency"];

/** Each earlier step that a finding or a verdict cites, but on which impact or what-if says that nothing depends. */
export function disagreements(analysis: Analysis): { checked: number; missing: string[] } {
  const { events, findings, attribution } = analysis.report();
  const stepOf = new Map(events.map(({ id, step }) => [id, step ?? Number.NaN]));
  const suspects = [attribution, analysis.blame({})].flatMap(
    (blame) => blame?.suspects.slice(0, blame === attribution ? 5 : 1) ?? [],
  );
  const citations = [
    ...findings.map(({ events }) => events),
    ...suspects.map(({ event, evidence }) => [event, ...evidence]),
  ];
  const pairs = citations.flatMap(([to, ...others]) =>
    others.filter((from) => stepOf.get(from) < stepOf.get(to)).map((from) => [from, to]),
  );
  for (const { event, path } of attribution?.suspects ?? [])
    if (path.length > 1 && stepOf.get(attribution.surface)) pairs.push([event, attribution.surface]);
  const missing = pairs.filter(
    ([from, to]) =>
      !analysis.slice({ impact: from }).events.some(({ id, membership }) => id === to && membership === "selected") ||
      UNAFFECTED.includes(analysis.slice({ without: from }).counterfactual.verdicts[to]),
  );
  return { checked: pairs.length, missing: missing.map((pair) => pair.map((id) => stepOf.get(id)).join(" > ")) };
}
