// A program often shows a model what it has learnt by pasting it into a prompt, in the user's voice.
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import type { Holding } from "./holdings.ts";
import { holdingsOf } from "./origin.ts";
import type { Use } from "./use.ts";

/** How much of the text around a value is compared on each side, and how much in all rules out chance. */
const CONTEXT = 20;
const MIN_CONTEXT = 8;
/** How many of the places at which a message holds a value are looked at. */
const MAX_PLACES = 20;
const JSON_KEY_BEFORE = /\\*["']([^"'\\]{1,60})\\*["']: ?(?:\\*["'])?$/;
const PLACE_IN_LIST = /\/\d+(?=\/|$)/g;

/**
 * Whether a message holds a value only because it pastes an earlier result or message, and so neither asks for the
 * value nor relies on it. `stated` are the message's own uses.
 */
export function onlyPastes(message: Event, stated: Use[], { ledgers }: Use): boolean {
  if (message.kind !== "input") return false;
  const sources = holdingsOf(ledgers).filter(({ how, event }) => how === "given" && event.index < message.index);
  const text = textOf(message.input);
  const isProgram = message.role === "agent";
  const verdicts = sources.map((source) => isVerbatim(text, source, isProgram));
  if (verdicts.includes(true)) return true;
  return isProgram && !verdicts.includes(false) && sources.some((source) => listsOtherRows(stated, source));
}

/** False where the message pastes the value, and also states it on its own. Undefined where it shows no paste. */
function isVerbatim(
  message: string,
  { event, path, key, text, start, end }: Holding,
  isProgram: boolean,
): boolean | undefined {
  const value = text.slice(start, end);
  // Quotes and line breaks may have been escaped.
  const before = /[^"\\\n]*$/.exec(text.slice(Math.max(0, start - CONTEXT), start))?.[0] ?? "";
  const after = /^[^"\\\n]*/.exec(text.slice(end, end + CONTEXT))?.[0] ?? "";
  const isWholeResult = isProgram && event.kind === "tool" && path === "" && text.length <= value.length + CONTEXT;
  const hasContext = isWholeResult || before.length + after.length >= MIN_CONTEXT;

  let [isPasted, isStated] = [false, false];
  for (const at of placesOf(value, message)) {
    const from = Math.max(0, at - before.length);
    const label = JSON_KEY_BEFORE.exec(message.slice(Math.max(0, from - 70), from))?.[1];
    if (label === key || (hasContext && message.startsWith(before + value + after, from))) isPasted = true;
    else if (label === undefined) isStated = true;
  }
  return isPasted ? !isStated : undefined;
}

function placesOf(value: string, text: string): number[] {
  const places: number[] = [];
  let at = text.indexOf(value);
  for (let tries = 0; at >= 0 && tries < MAX_PLACES; tries++) {
    const end = at + value.length;
    if (!/[\w.]/.test(text[at - 1] ?? "") && !/^\.?\d/.test(text.slice(end, end + 2))) places.push(at);
    at = text.indexOf(value, end);
  }
  return places;
}

/** Rows may be laid out anew, as a table or a list. A message that gives one field of several has picked none. */
function listsOtherRows(stated: Use[], { event, path }: Holding): boolean {
  const column = path.replace(PLACE_IN_LIST, "/");
  if (event.kind !== "tool" || column === path) return false;
  return stated.some(
    ({ origin }) =>
      origin?.event === event && origin.path !== path && origin.path.replace(PLACE_IN_LIST, "/") === column,
  );
}
