// The first floor: records become events, with the links that the records themselves state.

import type { Stream } from "../common/flow.ts";
import { readConversation } from "./conversation/index.ts";
import type { Event } from "./event.ts";
import { linkDeclared } from "./events/declared-edges.ts";
import type { Entries, Entry } from "./events/entries.ts";
import { findErasureGaps } from "./events/erasures.ts";
import { type ReadEvents, readEvents } from "./events/read-events.ts";
import { findEventGaps } from "./events/record-gaps.ts";
import type { RecordSurvey } from "./events/record-survey.ts";
import { assignThreads } from "./events/threads.ts";
import type { Gaps } from "./gaps.ts";

export interface Read {
  events: Stream<Event>;
  eventOf: ReadEvents["eventOf"];
}

export function read(input: Stream<Entry>, entries: Entries, records: RecordSurvey, gaps: Gaps): Read {
  input.finally(() => {
    for (const message of entries.overLimit) gaps.add("event-limit", message);
  });
  const spans = readEvents(input, gaps);
  spans.events.finally(() => findErasureGaps(spans.events.items, records.erasures, gaps));
  findEventGaps(spans.events, gaps);
  spans.events.finally(() => records.findGaps(gaps));
  assignThreads(spans.events);
  linkDeclared(spans, gaps);
  return { events: readConversation(spans.events), eventOf: spans.eventOf };
}
