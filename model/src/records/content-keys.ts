import { STRUCTURE } from "./structure-keys.ts";

export * from "./structure.ts";
export * from "./structure-keys.ts";

/** Attributes that hold nothing but a model's private reasoning. Reasoning also occurs as a part of a message. */
export const REASONING_KEYS = ["ai.response.reasoning"];

/** Whether the key's value is content, whatever its form. */
export function isContentKey(key: string): boolean {
  return !Object.hasOwn(STRUCTURE.forms, key) && !STRUCTURE.runKeys.includes(key);
}
