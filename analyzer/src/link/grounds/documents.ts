import { isObject, type Json, type JsonObject, oneLine, type Resource } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { remembered } from "../../common/remembered.ts";
import { object } from "../../read/dialects/fields.ts";
import type { Event } from "../../read/event.ts";
import { nameWords } from "../../read/payloads.ts";

export interface Document {
  /** Its id, and the document, file or page that it came from. With none of those, its title or first words. */
  names: string[];
  isNamed: boolean;
  version?: string;
  /** Empty if the trace has only its id. */
  text: string;
  /** Its place in the result. */
  at: number;
}

const TEXT_KEYS = ["document.content", "page_content", "pageContent", "content", "text", "chunk", "passage", "snippet"];
const ID_KEYS = ["document.id", "id", "id_", "node_id"];
const WHOLE_KEYS = ["doc_id", "document_id", "ref_doc_id"];
const SOURCE_KEYS = ["source", "file_name", "filename", "url", "uri", "doc_uri", "file_path"];
const VERSION_KEYS = ["version", "revision", "etag", "updated_at", "last_modified", "last_modified_date"];
/** Only a retriever gives these. Any other list of texts counts only if it was searched for. */
const RETRIEVED_KEYS = ["document.id", "document.content", "page_content", "pageContent", "score"];
const MAX_DOCUMENTS = 1000;

const searches = remembered((name) => /search|retriev|rerank|knowledge/i.test(name));
const readsResource = remembered((name) =>
  /^(?=.*\b(?:read|access|fetch)\b).*\bresources?\b/.test(nameWords(name).join(" ")),
);

export const itemsOf = (output: Json | undefined): Json[] | undefined =>
  [output, ...(isObject(output) ? Object.values(output) : [])].find((value) => Array.isArray(value));

/** What a search, a retriever or the read of an MCP resource passed on. */
export function documentsOf(event: Event): Document[] {
  return retrievedBy(event).filter(({ at }) => !event.dropped?.places.includes(at));
}

/** The same, with those that were dropped afterwards. */
export function retrievedBy(event: Event): Document[] {
  const { kind, effect, status, name, input, output, purpose } = event;
  if (kind !== "tool" || effect || status !== "ok") return [];
  if (isObject(input) && typeof input.uri === "string" && readsResource(name)) {
    const [content = {}] = (itemsOf(output) ?? itemsOf(object(output).result) ?? [output]).map(object);
    const text = typeof output === "string" ? output : (content.text ?? "");
    return [documentIn({ ...content, text, id: input.uri }, 0)];
  }
  const items = itemsOf(output);
  if (!items || !isObject(items[0])) return [];
  const [first] = items;
  if (!purpose && !searches(name) && !RETRIEVED_KEYS.some((key) => key in first)) return [];
  // Of other results with ids and scores, such as a list of players, a name alone does not make documents.
  const mayLackText = purpose || "document.id" in first || ("score" in first && /retriev|query/i.test(name));
  return items
    .slice(0, MAX_DOCUMENTS)
    .map((item, at) => documentIn(object(item), at))
    .filter(({ text, isNamed }) => text !== "" || (isNamed && mayLackText));
}

function documentIn(item: JsonObject, at: number): Document {
  const own = { ...item, ...object(item.node ?? item.kwargs) };
  const about = object(own["document.metadata"] ?? own.metadata ?? own.payload);
  const fields = { ...own, ...about };
  const text = firstOf(own, TEXT_KEYS) ?? firstOf(about, TEXT_KEYS) ?? "";
  const id = firstOf(own, ID_KEYS) ?? firstOf(about, ID_KEYS);
  const names = unique([id, firstOf(fields, WHOLE_KEYS), firstOf(fields, SOURCE_KEYS)]).map((one) => oneLine(one, 400));
  const isNamed = names.length > 0;
  const version = firstOf(fields, VERSION_KEYS);
  return {
    names: isNamed ? names : [oneLine(firstOf(fields, ["title"]) ?? text, 60)],
    isNamed,
    version: version && oneLine(version, 100),
    text,
    at,
  };
}

function firstOf(item: JsonObject, keys: string[]): string | undefined {
  const value = keys
    .map((key) => item[key])
    .find((value) => typeof value === "number" || (value && `${value}` === value));
  return value === undefined ? undefined : `${value}`;
}

export function resourcesOfDocuments(documents: Document[]): Resource[] {
  const all = documents.flatMap(({ names, version }) => names.map((name) => ({ id: `document:${name}`, version })));
  return [...new Map(all.map((resource) => [`${resource.id} ${resource.version}`, resource])).values()];
}

/** Without the spacing and escapes that change when a text is pasted into a prompt. */
export const plainText = (text: string): string => text.replace(/\\[nrt]|[\s\\"']/g, "");

/** Enough of a document to know it again. */
export const openingOf = ({ text }: Document): string => plainText(text.trim().slice(0, 200)).slice(0, 50);
