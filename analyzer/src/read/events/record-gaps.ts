import { ATTR, groupBy, oneLine, plural, type TraceRecord } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { amount, text } from "../dialects/fields.ts";
import { type Event, hasRealTime } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { isBlank } from "./erasures.ts";

/** Some SDKs round start times to the millisecond, so a little disorder is no skew. */
export const CLOCK_TOLERANCE = 2_000_000n;

/** Reports what the records themselves show to be missing or wrong. */
export function findRecordGaps(events: Event[], records: TraceRecord[], gaps: Gaps): void {
  const hasClock = events.some(hasRealTime);
  for (const event of events) {
    const { span, parent } = event;
    if (span.dropped > 0) {
      gaps.add(
        "dropped-attributes",
        "The sender's own limits dropped attributes, span events or links from {n}.",
        event,
      );
    }
    if (span.attributes[ATTR.cut] !== undefined)
      gaps.add("content-cut", "A value of {n} was cut at a size limit.", event);
    if (span.attributes[ATTR.inventedTime] === "duration")
      gaps.add("invented-time", "The source says when steps were written down, so some durations are estimates.");
    if (event.inferred?.includes("time")) {
      if (hasClock) gaps.add("invented-time", "The source holds no time for {n}. Only the order is known.", event);
      else gaps.add("invented-time", "The source holds no times. Order is known; durations and ages are not.");
    } else if (event.start === 0n || event.end < event.start) {
      gaps.add("missing-time", "The times of {n} are missing, or end before they start.", event);
    } else if (parent && hasRealTime(parent) && event.start + CLOCK_TOLERANCE < parent.start) {
      gaps.add("clock-skew", "By the clocks, {n} started before the span that holds it.", event);
    }
  }
  findSequenceHoles(records, gaps);
  const runIds = unique(records.map((record) => text(record.attributes[ATTR.runId]))).sort();
  if (runIds.length > 1) {
    gaps.add(
      "several-run-ids",
      `One trace holds several run ids (${oneLine(runIds.join(", "), 200)}). They are read as one run.`,
    );
  }
}

function findSequenceHoles(records: TraceRecord[], gaps: Gaps): void {
  const streams = groupBy(
    records.filter((record) => record.attributes[ATTR.stream] !== undefined),
    (record) => text(record.attributes[ATTR.stream]) ?? "",
  );
  streams.delete("");
  const fates = records.some(isBlank) ? "erased, lost, or still open" : "lost, or still open";
  for (const stream of [...streams.keys()].sort()) {
    const numbers = unique(streams.get(stream)?.map((record) => amount(record.attributes[ATTR.sequence])) ?? []);
    const holes: string[] = [];
    let missing = 0;
    let next = 1;
    for (const number of numbers.sort((a, b) => a - b)) {
      if (number > next) holes.push(number === next + 1 ? `${next}` : `${next}-${number - 1}`);
      missing += Math.max(0, number - next);
      next = number + 1;
    }
    if (missing === 0) continue;
    const which = oneLine(holes.join(", "), 200);
    gaps.add(
      "sequence-hole",
      `Stream ${oneLine(stream, 40)} lacks ${plural(missing, "record")} (number ${which}): ${fates}.`,
    );
  }
}
