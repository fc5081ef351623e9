// Stored digests depend on every detail here. If it changed, a record that is sent again would be stored twice.
import { createHmac, type KeyObject } from "node:crypto";
import { ATTR, type JsonObject, type TraceRecord } from "@headwater/model";

/**
 * Equal records have equal identities, whichever file they came from.
 * It is keyed, so that a digest alone cannot confirm a guess at what a record said.
 */
export function identityOf(record: TraceRecord, key: KeyObject): string {
  return createHmac("sha256", key)
    .update(spellingOf({ ...record, resource: resourceSpelling(record.resource) }))
    .digest("hex");
}

/** The records of one request share their resource. */
const resources = new WeakMap<JsonObject, string>();

function resourceSpelling(resource: JsonObject): string {
  let spelling = resources.get(resource);
  if (spelling === undefined) {
    const { [ATTR.sourceFile]: _file, [ATTR.sourceIndex]: _index, ...rest } = resource;
    spelling = spellingOf(rest);
    resources.set(resource, spelling);
  }
  return spelling;
}

/** One text for equal values, and another for any other. Strings carry their length, which is cheaper than escapes. */
function spellingOf(value: unknown): string {
  // UTF-8 would make all lone surrogates alike.
  if (typeof value === "string") return value.isWellFormed() ? `${value.length}:${value}` : JSON.stringify(value);
  if (typeof value !== "object" || value === null) return `${value};`;
  if (Array.isArray(value)) return `[${value.map(spellingOf).join("")}]`;
  let members = "";
  for (const name of Object.keys(value).sort()) {
    const member = (value as JsonObject)[name];
    if (member !== undefined) members += spellingOf(name) + spellingOf(member);
  }
  return `{${members}}`;
}
