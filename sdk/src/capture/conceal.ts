import type { Json, JsonObject } from "@headwater/model";
import { isObject, setKey, unwrapJson } from "@headwater/model";
import type { Hasher } from "./hasher.ts";
import { CLEAR_DETAILS, isCall, isPayload, isStructure, type Shape } from "./shapes.ts";

const MAX_DEPTH = 64;
/** Any other key may be data, as in a map by id or by address. */
const FIELD_NAME = /^(?![A-Z]+$)[A-Za-z_]+$|^tool\.args$/;

/** What may leave of an attribute's value: its structure, with the rest hashed, or left out if there is no hasher. */
export function conceal(key: string, value: Json, shape: Shape, hasher: Hasher | undefined): Json | undefined {
  if (shape === "messages" && isStructure(key, value, false)) return value;
  if (hasher || shape === "messages") return walk(value, key, shape, 0);
  // Half a rule would match what the whole does not, so of a contract only the scopes stay.
  const { authority } = Object(unwrapJson(value));
  return shape === "detail" && authority ? JSON.stringify({ authority }) : undefined;

  function walk(value: Json, under: string, shape: Shape, depth: number): Json | undefined {
    if (depth > MAX_DEPTH || (shape === "data" && !hasher)) return undefined;
    if (Array.isArray(value)) {
      const items = value.map((item) => walk(item, under, shape, depth + 1)).filter((item) => item !== undefined);
      return hasher || items.length > 0 ? items : undefined;
    }
    if (isObject(value)) return fields(value, under, shape, depth + 1);
    const opened = unwrapJson(value);
    if (opened !== value) return JSON.stringify(walk(opened, under, shape, depth + 1));
    if (!hasher) return undefined;
    if (typeof value === "boolean" || value === null) return value;
    // Version 1.10 is not version 1.1.
    if (shape === "detail" && under === "version") return hasher.id(`${value}`);
    const token = hasher.text(`${value}`);
    return token === `${value}` ? value : token;
  }

  function fields(value: JsonObject, under: string, shape: Shape, depth: number): JsonObject | undefined {
    const inCall = shape === "messages" && isCall(value, under);
    const concealed: JsonObject = {};
    for (const [key, field] of Object.entries(value)) {
      if (shape === "detail" ? CLEAR_DETAILS.has(key) : shape === "messages" && isStructure(key, field, inCall)) {
        setKey(concealed, key, field);
        continue;
      }
      const name = FIELD_NAME.test(key) ? key : hasher?.text(key);
      const hidden = walk(field, key, inCall && isPayload(key, field) ? "data" : shape, depth);
      if (name !== undefined && hidden !== undefined) setKey(concealed, name, hidden);
    }
    return hasher || Object.keys(concealed).length > 0 ? concealed : undefined;
  }
}
