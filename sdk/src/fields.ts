import type { Details } from "@headwater/model";
import { ATTR, detailAttribute } from "@headwater/model/attributes";
import type { Attributes } from "@opentelemetry/api";
import { isAttributeValue } from "@opentelemetry/core";
import { toContent } from "./content.ts";

/** What a step says about itself. */
export interface Fields {
  attributes?: Attributes;
  /** What was said, by attribute. It is kept apart from the structure, and all of it leaves through `writeFields`. */
  content?: Record<string, unknown>;
  details?: Details;
}

const detailKeys: Record<string, Record<string, string>> = {};

/**
 * Writes straight into a span's attributes, as OpenTelemetry's setters copy and check each one three times.
 * `cutKeys` gathers the keys that were cut over all of a step's fields.
 */
export function writeFields(into: Attributes, { attributes, content, details }: Fields, cutKeys: string[]): void {
  for (const key in attributes)
    if (attributes[key] != null && isAttributeValue(attributes[key])) into[key] = attributes[key];
  for (const group in details) {
    const fields: Record<string, unknown> | undefined = details[group as keyof Details];
    for (const field in fields) {
      const value = fields[field];
      if (value === undefined || value === null) continue;
      detailKeys[group] ??= {};
      detailKeys[group][field] ??= detailAttribute(group, field);
      into[detailKeys[group][field]] =
        typeof value === "number" || typeof value === "boolean" ? value : toContent(value).text;
    }
  }
  for (const key in content) {
    const { text, cut } = toContent(content[key]);
    if (text !== undefined) into[key] = text;
    if (cut) cutKeys.push(key);
  }
  if (cutKeys.length > 0) into[ATTR.cut] = JSON.stringify(cutKeys.map((key) => ({ key })));
}
