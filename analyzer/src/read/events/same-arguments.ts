import type { Json } from "@headwater/model";
import { leavesOf } from "../payloads.ts";

/**
 * Whether two records can be of one call. Either may lack its arguments, or hold more than the other: defaults,
 * or the framework's context. A lone argument may have lost its name, and Python may have printed them all as text.
 */
export function argumentsAgree(a: Json | undefined, b: Json | undefined): boolean {
  return isWithin(a, b) || isWithin(b, a);
}

function isWithin(part: Json | undefined, whole: Json | undefined): boolean {
  const leaves = leavesOf(part);
  if (typeof whole === "string" && whole.startsWith("{"))
    return leaves.every(({ value }) => typeof value === "boolean" || value === null || whole.includes(`${value}`));
  const held = new Set(leavesOf(whole).flatMap(({ key, value }) => [`${key} ${value}`, ` ${value}`]));
  return leaves.every(({ key, value }) => held.has(`${key} ${value}`));
}
