import { ATTR } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { type Event, hasRealTime } from "../event.ts";
import type { Gaps } from "../gaps.ts";

/** Some SDKs round start times to the millisecond, so a little disorder is no skew. */
export const CLOCK_TOLERANCE = 2_000_000n;

/** Reports what each event's own record shows to be missing or wrong. */
export function findEventGaps(events: Stream<Event>, gaps: Gaps): void {
  const hasClock = events.some(hasRealTime);
  events.each((event) => {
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
  });
}
