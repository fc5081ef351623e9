import {
  type Annotation,
  type Finding,
  groupBy,
  oneLine,
  type SourceRecord,
  sourceKey,
  sourceOf,
} from "@headwater/model";

/** A model's title, without what differs when it gives the same one again. */
export const plainTitle = (title: string): string => withoutFullStop(title).toLowerCase();

export const withoutFullStop = (title: string): string =>
  oneLine(title, 200).replace(/(?<![ .!?…:;,。！？])[ .!?…:;,。！？]+$/u, "");

/** It stays the same as the run grows, which a finding's message and later events do not. */
export function findingName(rule: string | undefined, check = "", event = ""): string {
  return JSON.stringify([rule, rule === "opinion" ? plainTitle(check) : check, event]);
}

export const nameOf = ({ rule, check, events }: Finding): string => findingName(rule, check, events[0]);

/** Marks each finding with the latest word on it. */
export function withFeedback(findings: Finding[], annotations: Annotation[]): Finding[] {
  const latest = new Map<string, Finding["feedback"]>();
  for (const { finding, check, event, verdict, by, caller, at, note } of annotations) {
    if (!verdict) continue;
    latest.set(
      findingName(finding, check, event),
      verdict === "withdrawn" ? undefined : { verdict, by, caller, at, note },
    );
  }
  if (latest.size === 0) return findings;
  return findings.map((finding) => {
    const feedback = latest.get(nameOf(finding));
    return feedback ? { ...finding, feedback } : finding;
  });
}

/** One word speaks for all the findings of one name, so they count once. */
export const oneOfEachName = (findings: Finding[]): Finding[] =>
  Array.from(groupBy(findings, nameOf).values(), ([first]) => first);

export function sourceRecords(findings: Finding[]): SourceRecord[] {
  return Array.from(groupBy(oneOfEachName(findings), sourceKey).values(), (given) => ({
    ...sourceOf(given[0]),
    findings: given.length,
    confirmed: given.filter(({ feedback }) => feedback?.verdict === "confirmed").length,
    dismissed: given.filter(({ feedback }) => feedback?.verdict === "dismissed").length,
  }));
}
