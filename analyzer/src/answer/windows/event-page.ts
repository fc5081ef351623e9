import type { EventPage, EventPageQuery, PagedEvent, RunEvent } from "@headwater/model";

export function eventPage(events: PagedEvent[], { offset = 0, limit = 200, text, id }: EventPageQuery): EventPage {
  const wanted = text?.toLowerCase();
  const ids = id === undefined ? undefined : new Set([id].flat());
  const found = events.filter((event) => (!ids || ids.has(event.id)) && (!wanted || wordsOf(event).includes(wanted)));
  const place = ids && found.length > 0 ? events.indexOf(found[0]) : undefined;
  return { events: found.slice(offset, offset + limit), total: found.length, place };
}

function wordsOf({ step, kind, name, actor, role, preview, resultPreview, error }: RunEvent): string {
  return [step, name, kind, actor, role, preview, resultPreview, error].join(" ").toLowerCase();
}
