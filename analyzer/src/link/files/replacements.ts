import { isObject, type Json, type JsonObject } from "@headwater/model";

export interface Replacement {
  before: string;
  after: string;
  everywhere: boolean;
}

const BEFORE = /^(?:old_?(?:string|str|text|content)|search|find)$/i;
const AFTER = /^(?:new_?(?:string|str|text|content)|replace|replacement)$/i;
const EVERYWHERE = /^(?:replace_?all|allow_multiple)$/i;

export const fieldOf = (fields: JsonObject, key: RegExp): Json | undefined =>
  fields[Object.keys(fields).find((name) => key.test(name)) ?? ""];

/** What an editor was told to replace, whatever its name: one pair of texts, a list of them, or SEARCH blocks. */
export function replacementsIn(input: Json | undefined): Replacement[] {
  if (!isObject(input)) return [];
  if (typeof input.diff === "string") return blocksIn(input.diff);
  const edits = Array.isArray(input.edits) ? input.edits : [input];
  const pairs = edits.filter(isObject).flatMap((edit) => {
    const before = fieldOf(edit, BEFORE);
    const after = fieldOf(edit, AFTER) ?? (edit.command === "str_replace" ? "" : undefined);
    const everywhere = fieldOf(edit, EVERYWHERE) === true || Number(edit.expected_replacements) > 1;
    return typeof before === "string" && typeof after === "string" ? { before, after, everywhere } : [];
  });
  return pairs.length === edits.length ? pairs : [];
}

function blocksIn(diff: string): Replacement[] {
  const blocks = diff.split(/^[<-]{3,9} SEARCH\n/m).slice(1);
  const pairs = blocks.map((block) => block.split(/^[>+]{3,9} REPLACE$/m)[0].split(/^={3,9}\n/m));
  return pairs.every(({ length }) => length === 2)
    ? pairs.map(([before, after]) => ({ before, after, everywhere: false }))
    : [];
}
