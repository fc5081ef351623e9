// A stored record as the texts that a sender put in it. Our own field names, ids and times mention nobody.
import {
  type Json,
  type JsonObject,
  joinRecord,
  type RecordTexts,
  splitRecord,
  type TraceRecord,
} from "@headwater/model";

export interface Field {
  /** In words, as "attribute user.email". */
  where: string;
  key?: string;
  text: string;
}

export interface RecordFields {
  name: string;
  all: Field[];
  /** Those that outlast an erasure of content. An earlier release may have stored more as structure. */
  structure: Field[];
}

export function fieldsOf(texts: RecordTexts): RecordFields {
  try {
    // Joining drops the keys that an earlier release left of erased attributes.
    const record: TraceRecord = texts.content ? joinRecord("", "", texts) : JSON.parse(texts.structure);
    return { name: record.name, all: listed(record), structure: listed(JSON.parse(splitRecord(record).structure)) };
  } catch {
    // It is no record that we wrote.
    const [structure, content] = [texts.structure, texts.content].map((text) => ({ where: "row", text }));
    return { name: "", all: [structure, content], structure: [structure] };
  }
}

function listed({ name, status, attributes, body, severity, events, links, resource, scope }: TraceRecord): Field[] {
  const textOf = (value: Json = ""): string => (typeof value === "string" ? value : JSON.stringify(value));
  const each = (kind: string, map: JsonObject): Field[] =>
    Object.entries(map).flatMap(([key, value]) => [
      { where: `${kind} ${key}`, key, text: textOf(value) },
      { where: "attribute's name", text: key },
    ]);
  return [
    { where: "name", text: name },
    { where: "status message", text: status.message },
    ...each("attribute", attributes),
    { where: "body", text: textOf(body) },
    { where: "severity", text: textOf(severity?.text) },
    ...events.flatMap((event) => [
      { where: "event's name", text: event.name },
      ...each("event attribute", event.attributes),
    ]),
    ...links.flatMap((link) => each("link attribute", link.attributes)),
    ...each("resource attribute", resource),
    ...Object.values(scope).map((text) => ({ where: "scope", text })),
  ];
}
