import { oneLine, plural, type TrackRecord } from "@headwater/model";
import type { Story } from "../terminal/story.ts";
import { table } from "../terminal/table.ts";

export function trackRecordStory({ sources, omitted }: TrackRecord): Story {
  if (sources.length === 0) return [[{ text: "No run that matches has a finding." }]];
  const rows = sources.map(({ rule, check, model, findings, confirmed, dismissed }) => [
    ...[findings, confirmed, dismissed].map((count) => count.toLocaleString("en")),
    oneLine([rule, check ?? model].filter(Boolean).join(": "), 240),
  ]);
  return [
    table([["Findings", "Confirmed", "Dismissed", "Source"], ...rows]),
    omitted > 0 ? [{ text: `${plural(omitted, "source")} left out (--limit shows more).`, tone: "quiet" }] : [],
  ];
}
