import type { Json, JsonObject } from "@headwater/model";
import { hasForm, isObject, STRUCTURE, setKey, unwrapJson } from "@headwater/model";
import type { Hasher } from "./hasher.ts";
import { CONTENT, isCall, isPayload, isStructure, type Shape } from "./shapes.ts";

const MAX_DEPTH = 64;
/** Any other key may be data, as in a map by id or by address. */
const FIELD_NAME = /^(?![A-Z]+$)[A-Za-z_]+$|^(?:tool\.(?:args|name)|event\.name)$/;
const HOLDERS = new Set(CONTENT.holders);
/** The fields of a contract or a checklist that are compared with names and numbers which stay in the clear. */
const REFERRING_FIELDS = new Set(["authority", "name", "tool", "argument"]);
const LIMIT_FIELDS = new Set(["above", "below", "totalAbove", "weight"]);

/** What may leave of an attribute's value: its structure, with the rest hashed or left out. */
export function conceal(
  key: string,
  value: Json,
  shape: Shape,
  mode: "hashed" | "none",
  hasher: Hasher,
): Json | undefined {
  const hashes = mode === "hashed";
  if (shape === "messages" && isStructure(key, value, false)) return value;
  if (hashes || shape !== "detail") return walk(value, key, shape, 0);
  // Half a rule would match what the whole does not, so of a contract only the scopes stay.
  const { authority } = Object(unwrapJson(value));
  return Array.isArray(authority) ? JSON.stringify({ authority: walk(authority, key, "reference", 0) }) : undefined;

  function walk(value: Json, under: string, shape: Shape, depth: number): Json | undefined {
    if (depth > MAX_DEPTH || (shape === "data" && !hashes)) return undefined;
    if (Array.isArray(value)) {
      const items = value.map((item) => walk(item, under, shape, depth + 1)).filter((item) => item !== undefined);
      return hashes || shape === "reference" || items.length > 0 ? items : undefined;
    }
    if (isObject(value)) return fields(value, under, shape === "reference" ? "data" : shape, depth + 1);
    const opened = unwrapJson(value);
    if (opened !== value) return JSON.stringify(walk(opened, under, shape, depth + 1));
    if (shape === "reference" && typeof value === "string") return reference(value);
    if (!hashes) return undefined;
    if (typeof value === "boolean" || value === null) return value;
    // Version 1.10 is not version 1.1.
    if (shape === "detail" && under === "version") return hasher.id(`${value}`);
    const token = hasher.text(`${value}`);
    return token === `${value}` ? value : token;
  }

  /** Part by part, so that `mail:*` still covers `mail:ana@example.com`. To leave one out would feign a breach. */
  function reference(name: string): string {
    const parts = name.split(/:(?!\/\/)/);
    return parts.map((part) => (hasForm(STRUCTURE.patterns.name, part) ? part : hasher.text(part))).join(":");
  }

  function fields(value: JsonObject, under: string, shape: Shape, depth: number): JsonObject | undefined {
    const inCall = shape === "messages" && isCall(value, under);
    const concealed: JsonObject = {};
    for (const [key, field] of Object.entries(value)) {
      const isField = FIELD_NAME.test(key);
      const isLimit = shape === "detail" && LIMIT_FIELDS.has(key) && typeof field === "number";
      if (isLimit || (shape === "messages" && isField && isStructure(key, field, inCall))) {
        setKey(concealed, key, field);
      } else if (hashes || HOLDERS.has(key)) {
        const refers = shape === "detail" && REFERRING_FIELDS.has(key);
        const hidden = walk(field, key, refers ? "reference" : inCall && isPayload(key, field) ? "data" : shape, depth);
        if (hidden !== undefined) setKey(concealed, isField ? key : hasher.text(key), hidden);
      }
    }
    return hashes || Object.keys(concealed).length > 0 ? concealed : undefined;
  }
}
