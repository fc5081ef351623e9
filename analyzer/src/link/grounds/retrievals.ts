import { unique } from "../../common/collections.ts";
import { amend, type Stream } from "../../common/flow.ts";
import { addEdge } from "../../read/edge.ts";
import { type Event, isRequest } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { type Document, documentsOf, openingOf, plainText, resourcesOfDocuments } from "./documents.ts";
import { isAmong, reranks } from "./rerankers.ts";

const MAX_RETRIEVALS = 8;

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
      amend(event, { reads: [...(event.reads ?? []), ...resourcesOfDocuments(ownDocuments(event))] });
      const openings = documents.map(openingOf).filter(Boolean);
      now.retrievals = [...now.retrievals, { event, names, openings, isShown: false }].slice(-MAX_RETRIEVALS);
    }
    if (now.retrievals.length === 0) return;
    // A pipeline retrieves before it sends the person's question to a model.
    if (isRequest(event)) now.retrievals = now.retrievals.filter(({ isShown }) => !isShown);
    const isModel = event.kind === "model";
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

/** What a reranker passed on is known by the names that its retriever gave. */
export function ownDocuments(event: Event): Document[] {
  const sources = reranks(event) ? event.causes.filter(({ relation }) => relation === "draws-on") : [];
  const isKnown = isAmong(sources.flatMap(({ from }) => documentsOf(from)));
  return documentsOf(event).filter((document) => !isKnown(document));
}

/** It was given the result, or a message that a document was pasted into. With no text on record, we presume so. */
function shows(model: Event, { event, openings, isShown }: Retrieval): boolean {
  const seen = model.causes.flatMap(({ kind, from }) => (kind === "context" ? from : []));
  if (seen.includes(event)) return true;
  if (seen.length === 0 || openings.length === 0)
    return !isShown && !event.requestedBy && model.delegation === event.delegation;
  const said = seen.map(({ kind, input }) => (kind === "input" ? plainText(textOf(input)) : ""));
  return openings.some((words) => said.some((text) => text.includes(words)));
}
