// The first floor: records become events, with the edges that the records themselves state.

import type { TraceRecord } from "@headwater/model";
import { Flow, Stream } from "../common/flow.ts";
import { readConversation } from "./conversation/index.ts";
import type { Event } from "./event.ts";
import { setAside } from "./events/asides.ts";
import { linkDeclared } from "./events/declared-edges.ts";
import { Entries } from "./events/entries.ts";
import { findErasureGaps, isBlank, isLeftByErasure } from "./events/erasures.ts";
import { foldHeartbeat } from "./events/heartbeats.ts";
import { readEvents } from "./events/read-events.ts";
import { findEventGaps } from "./events/record-gaps.ts";
import { RecordSurvey } from "./events/record-survey.ts";
import { assignThreads } from "./events/threads.ts";
import { Gaps } from "./gaps.ts";
import { findNothingRead } from "./nothing-read.ts";

export interface Read {
  events: Stream<Event>;
  records: RecordSurvey;
  gaps: Gaps;
  /** Takes more records through every pass, and throws `Unsettled` if it cannot. Absent where the tail is Infinity. */
  add?(more: TraceRecord[]): void;
}

export function read(first: TraceRecord[], maxEvents: number, tail: number): Read {
  const [records, entries, gaps] = [new RecordSurvey(), new Entries(maxEvents, tail), new Gaps()];
  records.add(first);
  const flow = new Flow(entries.add(first.filter((record) => !isLeftByErasure(record))));
  const input = new Stream(flow, entries.all);
  input.finally(() => {
    for (const message of entries.overLimit) gaps.add("event-limit", message);
  });

  const spans = readEvents(input, gaps);
  spans.events.finally(() => findErasureGaps(spans.events.items, records.erasures, gaps));
  findEventGaps(spans.events, gaps);
  spans.events.finally(() => records.findGaps(gaps));
  setAside(spans.events);
  assignThreads(spans.events);
  linkDeclared(spans, gaps);
  const events = readConversation(spans.events, gaps);
  events.finally(() => records.erasures.some(isBlank) || findNothingRead(events.items, gaps));

  const add = (more: TraceRecord[]): void => {
    records.add(more);
    const news = more.filter((record) => !isLeftByErasure(record) && !foldHeartbeat(record, entries, spans.eventOf));
    flow.sweep(entries.add(news));
  };
  return { events, records, gaps, add: tail === Infinity ? undefined : add };
}
