import type { EventPage, RunEvent } from "@headwater/model";
import { searchOf } from "../url/search.ts";
import { runPath } from "./queries.ts";
import { request } from "./request.ts";

/** So that the address stays short enough for any proxy. */
const MOST_IDS = 50;

interface Batch {
  runId: string;
  ids: string[];
  page: Promise<EventPage>;
}

let gathering: Batch | undefined;

/** The events that are looked up at one moment, as by the links of one list, share a request. */
export async function lookUpEvent(runId: string, id: string): Promise<RunEvent | null> {
  if (gathering?.runId !== runId || gathering.ids.length === MOST_IDS) gathering = batchFor(runId);
  gathering.ids.push(id);
  return (await gathering.page).events.find((event) => event.id === id) ?? null;
}

function batchFor(runId: string): Batch {
  const ids: string[] = [];
  const page = new Promise((resolve) => setTimeout(resolve)).then(() => {
    if (gathering?.ids === ids) gathering = undefined;
    return request<EventPage>(`${runPath(runId)}/events${searchOf({ id: ids })}`, undefined, "ui");
  });
  return { runId, ids, page };
}
