import { DEFAULT_LIMITS, type Json, type JsonObject, unwrapJson } from "@headwater/model";
import { remembered } from "../remembered.ts";

export type Scalar = string | number | boolean | null;

export interface Leaf {
  /** A JSON Pointer. */
  path: string;
  /** The nearest name above it, list places aside. */
  key: string;
  value: Scalar;
}

export function textOf(payload: Json | undefined): string {
  if (payload === undefined || payload === null) return "";
  return typeof payload === "string" ? payload : JSON.stringify(payload);
}

/** Every scalar of a payload, in order. JSON inside a string is opened as well. */
export function leavesOf(payload: Json | undefined): Leaf[] {
  const leaves: Leaf[] = [];
  if (payload !== undefined)
    visitPayload(payload, (value, path, key) => leaves.push({ path: pointer(path), key, value }));
  return leaves;
}

type Path = (string | number)[];

/** The same walk without building a pointer for each leaf. `path` is reused between calls. */
export function visitPayload(
  payload: Json,
  onLeaf: (value: Scalar, path: Path, key: string) => void,
  onKey?: (key: string, path: Path) => void,
): void {
  const path: Path = [];
  const visit = (raw: Json, key: string): void => {
    const value = unwrapJson(raw);
    if (typeof value !== "object" || value === null) {
      onLeaf(value, path, key);
      return;
    }
    if (path.length >= DEFAULT_LIMITS.valueDepth) return;
    for (const name of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      path.push(name);
      if (typeof name === "string") onKey?.(name, path);
      visit((value as JsonObject)[name], typeof name === "string" ? name : key);
      path.pop();
    }
  };
  visit(payload, "");
}

export function pointer(path: Path): string {
  let text = "";
  for (const name of path) text += typeof name === "number" ? `/${name}` : segment(name);
  return text;
}

const segment = remembered((name) => `/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`);

const CHANGE_OF_CASE = /(\p{Ll})(\p{Lu})/gu;
const WORD = /[\p{L}\p{N}]+/gu;

/** In lower case, and split where an identifier changes case. */
export function textWords(text: string): string[] {
  return text.replace(CHANGE_OF_CASE, "$1 $2").toLowerCase().match(WORD) ?? [];
}

/** `mcp__shop__getOrderId` gives mcp, shop, get, order, id. */
export const nameWords = remembered<readonly string[]>(textWords);
