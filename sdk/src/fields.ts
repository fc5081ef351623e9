import type { Details } from "@headwater/model";
import { ATTR, detailAttribute } from "@headwater/model/attributes";
import type { Attributes } from "@opentelemetry/api";
import { toContent } from "./content.ts";

/** What a step says about itself. */
export interface Fields {
  attributes?: Attributes;
  /** What was said, by attribute. It is kept apart from the structure, and all of it leaves through `toAttributes`. */
  content?: Record<string, unknown>;
  details?: Details;
}

/** `cutKeys` gathers the keys that were cut over all of a step's fields. */
export function toAttributes({ attributes, content = {}, details = {} }: Fields, cutKeys: string[]): Attributes {
  const all: Attributes = { ...attributes };
  for (const [group, fields] of Object.entries(details)) {
    for (const [field, value] of Object.entries(fields)) {
      if (value === undefined || value === null) continue;
      const plain = typeof value === "number" || typeof value === "boolean";
      all[detailAttribute(group, field)] = plain ? value : toContent(value).text;
    }
  }
  for (const [key, value] of Object.entries(content)) {
    const { text, cut } = toContent(value);
    all[key] = text;
    if (cut) cutKeys.push(key);
  }
  if (cutKeys.length > 0) all[ATTR.cut] = JSON.stringify(cutKeys.map((key) => ({ key })));
  return all;
}
