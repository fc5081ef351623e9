import { DEFAULT_LIMITS, type Json, unwrapJson } from "@headwater/model";
import { remembered } from "../common/remembered.ts";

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

export type Path = (string | number)[];
type OnLeaf = (value: Scalar, path: Path, key: string) => void;
type OnKey = (key: string, path: Path) => void;

/** The same walk without building a pointer for each leaf. `path` is reused between calls. */
export function visitPayload(payload: Json, onLeaf: OnLeaf, onKey?: OnKey): void {
  visit(payload, [], "", onLeaf, onKey);
}

function visit(raw: Json, path: Path, key: string, onLeaf: OnLeaf, onKey: OnKey | undefined): void {
  const value = unwrapJson(raw);
  if (typeof value !== "object" || value === null) {
    onLeaf(value, path, key);
    return;
  }
  if (path.length >= DEFAULT_LIMITS.valueDepth) return;
  if (Array.isArray(value)) {
    for (let place = 0; place < value.length; place++) {
      path.push(place);
      visit(value[place], path, key, onLeaf, onKey);
      path.pop();
    }
    return;
  }
  for (const name in value) {
    path.push(name);
    onKey?.(name, path);
    visit(value[name], path, name, onLeaf, onKey);
    path.pop();
  }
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

/** Works a thing out once for each result. */
export function perResult<Step extends { output?: Json }, Value>(work: (step: Step) => Value): (step: Step) => Value {
  const known = new WeakMap<Step, { output?: Json; value: Value }>();
  return (step) => {
    const earlier = known.get(step);
    if (earlier && earlier.output === step.output) return earlier.value;
    const value = work(step);
    known.set(step, { output: step.output, value });
    return value;
  };
}
