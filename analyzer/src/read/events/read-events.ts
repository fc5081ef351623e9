import { ATTR } from "@headwater/model";
import { amend, Expected, type Stream } from "../../common/flow.ts";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import type { Reading } from "../dialects/dialect.ts";
import { readSpan } from "../dialects/index.ts";
import { type Event, markInferred, newEvent, parentIdOf, survivorOf } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { announcedId, type SpanCopies, spanKey } from "./distinct-spans.ts";
import type { Entry } from "./entries.ts";
import { preferLoggedSteps } from "./logged-steps.ts";
import { endPauses } from "./pauses.ts";
import type { LogEvent } from "./read-logs.ts";
import { renest } from "./renest.ts";
import { linkParents } from "./span-tree.ts";
import { foldTwins } from "./twins.ts";
import { findUnmarkedTools } from "./unmarked-tools.ts";
import { openWrappers } from "./wrappers.ts";

export interface ReadEvents {
  /** By start time, parents before their children. */
  events: Stream<Event>;
  /** The event that a span became, or became part of. */
  eventOf(key: string): Event | undefined;
}

export function readEvents(entries: Stream<Entry>, gaps: Gaps): ReadEvents {
  const bySpan = new UndoableMap<string, Event>();
  const takenIds = new UndoableSet<string>();
  const expected = new Expected();
  let parentKey = { traceId: "", id: "" };

  function read({ ordinal, span: copies, log, notes }: Entry): Event {
    if (!copies) {
      const { id, records, start, end, reading } = log as LogEvent;
      return newEvent({ id, ordinal, span: records[0], start, end }, reading, records.slice(1));
    }
    const { key, span, start, end, others } = copies;
    const spanId = announcedId(span) ?? span.spanId;
    const id = takenIds.has(spanId) ? `${span.traceId}-${spanId}` : spanId;
    takenIds.add(spanId);
    const reading = readSpan(span);
    const event = newEvent({ id, ordinal, span, start, end }, reading, notes ? others.concat(notes) : others);
    noteFlaws(event, copies, reading, gaps);
    bySpan.set(key, event);
    expected.arrive(key);
    return event;
  }

  /** What it refers to may start later, by a wrong clock. */
  function awaitCauses(event: Event): Event {
    const { traceId, links } = event.span;
    const id = parentIdOf(event.span);
    const expect = (key: string): unknown => bySpan.has(key) || expected.add(key, event);
    // Neighbours mostly share their parent, and comparing ids is quicker than looking one up.
    if (id !== "" && (id !== parentKey.id || traceId !== parentKey.traceId)) expect(spanKey(traceId, id));
    parentKey = { traceId, id };
    for (const link of links) expect(spanKey(link.traceId, link.spanId));
    return event;
  }

  const spans = entries.map((batch) => {
    parentKey = { traceId: "", id: "" };
    return batch.map((entry) => awaitCauses(read(entry)));
  });
  preferLoggedSteps(spans);
  const events = foldTwins(linkParents(spans, bySpan, gaps));
  findUnmarkedTools(events);
  endPauses(events);
  renest(events);
  const eventOf = (key: string): Event | undefined => {
    const event = bySpan.get(key);
    return event && survivorOf(event);
  };
  return { events: openWrappers(events, gaps), eventOf };
}

function noteFlaws(event: Event, { span, others }: SpanCopies, { invalid = [] }: Reading, gaps: Gaps): void {
  if (announcedId(span))
    amend(event, { status: event.kind === "wait" || event.kind === "approval" ? "waiting" : "running" });
  if (span.attributes[ATTR.inventedTime] === "all") markInferred(event, "time");
  if (others.some((other) => !announcedId(other))) {
    gaps.add(
      "conflicting-duplicate",
      "{n} arrived twice with different content. Both copies are kept; the one that ended later is used.",
      event,
    );
  }
  for (const key of invalid) {
    gaps.add("invalid-attribute", `{n} had a value in ${key} that could not be read.`, event);
  }
}
