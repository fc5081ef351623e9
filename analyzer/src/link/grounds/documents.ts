import { isObject, type Json, type JsonObject, oneLine, unwrapJson } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { amend, type Stream } from "../../common/flow.ts";
import { remembered } from "../../common/remembered.ts";
import { addEdge } from "../../read/edge.ts";
import { type Event, isRequest } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

export interface Document {
  /** Its id, and the file or page that it came from. It has at least one. */
  names: string[];
  text: string;
}

const TEXT_KEYS = ["document.content", "page_content", "pageContent", "content", "text", "chunk", "passage", "snippet"];
const ID_KEYS = ["document.id", "id", "doc_id", "document_id"];
const SOURCE_KEYS = ["source", "file_name", "filename", "url"];
/** Only a retriever gives these. Any other list of texts counts only if it was searched for. */
const RETRIEVED_KEYS = ["document.content", "page_content", "pageContent", "score"];
const searches = remembered((name) => /search|retriev|rerank|knowledge/i.test(name));
const MAX_DOCUMENTS = 50;

/** What a search or a retriever gave. */
export function documentsOf({ kind, effect, status, name, output }: Event): Document[] {
  if (kind !== "tool" || effect || status !== "ok") return [];
  const items = isObject(output) ? Object.values(output).find(Array.isArray) : output;
  if (!Array.isArray(items) || !isObject(items[0])) return [];
  const [first] = items;
  if (!searches(name) && !RETRIEVED_KEYS.some((key) => key in first)) return [];
  return items
    .slice(0, MAX_DOCUMENTS)
    .filter(isObject)
    .flatMap((item) => {
      const text = firstOf(item, TEXT_KEYS);
      if (!text) return [];
      const about: Json = unwrapJson(item["document.metadata"] ?? item.metadata ?? null);
      const source = firstOf(isObject(about) ? { ...item, ...about } : item, SOURCE_KEYS);
      const names = unique([firstOf(item, ID_KEYS), source]).map((name) => oneLine(name, 400));
      return { names: names.length > 0 ? names : [oneLine(firstOf(item, ["title"]) ?? text, 60)], text };
    });
}

function firstOf(item: JsonObject, keys: string[]): string | undefined {
  const value = keys
    .map((key) => item[key])
    .find((value) => typeof value === "number" || (value && `${value}` === value));
  return value === undefined ? undefined : `${value}`;
}

const MAX_RETRIEVALS = 4;
const OPENING = 60;

interface Retrieval {
  event: Event;
  names: string[];
  /** Enough of each document to know it again in a prompt. */
  openings: string[];
  isShown: boolean;
}

/** Makes each retrieved document a resource, and links a retrieval to the answers and effects of the round that saw it. */
export function linkDocuments(events: Stream<Event>): void {
  const now: { retrievals: Retrieval[] } = { retrievals: [] };
  events.each((event) => {
    const documents = documentsOf(event);
    if (documents.length > 0) {
      const names = unique(documents.flatMap(({ names }) => names));
      amend(event, { reads: [...(event.reads ?? []), ...names.map((name) => ({ id: `document:${name}` }))] });
      const openings = documents.map(({ text }) => text.trim().split("\n", 1)[0].slice(0, OPENING));
      now.retrievals = [...now.retrievals, { event, names, openings, isShown: false }].slice(-MAX_RETRIEVALS);
    }
    if (now.retrievals.length === 0) return;
    // A pipeline retrieves before it sends the person's question to a model.
    if (isRequest(event)) now.retrievals = now.retrievals.filter(({ isShown }) => !isShown);
    const isModel = event.kind === "model" && !event.embeds;
    for (const retrieval of now.retrievals) {
      const isNews = isModel && shows(event, retrieval);
      retrieval.isShown ||= isNews;
      if (!retrieval.isShown || !(event.effect || (isModel && !event.reply?.calls.length))) continue;
      addEdge(retrieval.event, event, "grounds", {
        confidence: isNews ? 0.9 : 0.6,
        relation: "draws-on",
        evidence: retrieval.names.slice(0, 4).map((value) => ({ value })),
      });
    }
  }, now);
}

/** It was given the result, or a message that a document was pasted into. With no prompt on record, we presume so. */
function shows(model: Event, { event, openings, isShown }: Retrieval): boolean {
  const seen = model.causes.flatMap(({ kind, from }) => (kind === "context" ? from : []));
  if (seen.length === 0) return !isShown && !event.requestedBy && model.delegation === event.delegation;
  return seen.some(
    (from) => from === event || (from.kind === "input" && openings.some((words) => textOf(from.input).includes(words))),
  );
}
