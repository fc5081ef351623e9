import type { EventPage, EventPageQuery, PagedEvent } from "@headwater/model";
import type { Match } from "./search.ts";

/** `matches` are the events that hold the query's text, if it has any. */
export function eventPage(
  events: PagedEvent[],
  { offset = 0, limit = 200, id, failed }: EventPageQuery,
  matches?: Map<string, Match>,
): EventPage {
  const ids = id === undefined ? undefined : new Set([id].flat());
  const listed = events.filter((event) => (!failed || event.status === "error") && (!matches || matches.has(event.id)));
  const found = ids ? listed.filter((event) => ids.has(event.id)) : listed;
  const page = found.slice(offset, offset + limit);
  return {
    events: matches ? page.map((event) => ({ ...event, match: matches.get(event.id) })) : page,
    total: found.length,
    place: ids && found.length > 0 ? listed.indexOf(found[0]) : undefined,
  };
}
