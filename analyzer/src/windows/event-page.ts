import type { EventPage, EventPageQuery, RunEvent } from "@headwater/model";

export function eventPage(events: RunEvent[], { offset = 0, limit = 200, text, id }: EventPageQuery): EventPage {
  const wanted = text?.toLowerCase();
  const found = events.filter(
    (event) => (id === undefined || event.id === id) && (!wanted || wordsOf(event).includes(wanted)),
  );
  return { events: found.slice(offset, offset + limit), total: found.length };
}

function wordsOf({ step, kind, name, actor, role, preview, resultPreview, error }: RunEvent): string {
  return [step, name, kind, actor, role, preview, resultPreview, error].join(" ").toLowerCase();
}
