import { isObject } from "@headwater/model";
import { amend, type Stream } from "../../common/flow.ts";
import { addEdge } from "../../read/edge.ts";
import { type Event, isRequest } from "../../read/event.ts";
import { type Document, documentsOf, itemsOf, plainText, retrievedBy } from "./documents.ts";

const MAX_OPEN = 8;

export const reranks = ({ kind, purpose, name }: Event): boolean =>
  purpose === "reranks" || (kind === "tool" && /rerank/i.test(name));

/** Notes which of a retriever's documents were dropped by a reranker, or by the retriever that called it. */
export function dropDocuments(events: Stream<Event>): void {
  /** The retrievals that no model has had the chance to see. */
  const now: { open: Event[] } = { open: [] };
  events.each((event) => {
    if (now.open.length > 0 && (event.kind === "model" || isRequest(event)))
      now.open = now.open.filter(({ delegation }) => delegation !== event.delegation);
    if (event.kind !== "tool" || event.status !== "ok") return;
    const documents = retrievedBy(event);
    if (reranks(event) && (documents.length > 0 || itemsOf(event.output)?.length === 0)) {
      const sources = now.open.filter((source) => source.delegation === event.delegation && !source.requestedBy);
      // Where none of them fits, it ranked something else.
      const fits = documents.length === 0 || sources.some((source) => documentsOf(source).some(isAmong(documents)));
      for (const source of fits ? sources : []) {
        keepOnly(source, documents, event);
        addEdge(source, event, "grounds", { confidence: 0.9, relation: "draws-on" });
      }
    }
    if (documents.length === 0) return;
    const outer = event.delegation ? documentsOf(event.delegation) : [];
    if (event.delegation && documents.some(isAmong(outer))) keepOnly(event, outer, event.delegation);
    now.open = [...now.open, event].slice(-MAX_OPEN);
  }, now);
}

/** Chunks of one file share its name, so the text decides where both have one. A compressor may have cut it. */
export function isAmong(others: Document[]): (document: Document) => boolean {
  const texts = others.map(({ text }) => plainText(text));
  return ({ names, text }) => {
    const own = plainText(text);
    return others.some((other, at) =>
      own && texts[at] ? own.includes(texts[at]) || texts[at].includes(own) : other.names[0] === names[0],
    );
  };
}

function keepOnly(source: Event, kept: Document[], by: Event): void {
  const isKept = isAmong(kept);
  const gone = documentsOf(source).filter((document) => !isKept(document));
  if (gone.length === 0) return;
  const places = [...(source.dropped?.places ?? []), ...gone.map(({ at }) => at)];
  const items = itemsOf(source.output) ?? [];
  // Each keeps its place, so that a path into the result still leads to it.
  const left = items.map((item, at) => (places.includes(at) ? null : item));
  const { output } = source;
  const rest = isObject(output)
    ? Object.fromEntries(Object.entries(output).map(([key, value]) => [key, value === items ? left : value]))
    : left;
  amend(source, { dropped: { by, places, rest } });
}
