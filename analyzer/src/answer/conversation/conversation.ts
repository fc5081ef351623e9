import {
  type Conversation,
  type ConversationQuery,
  cutText,
  groupBy,
  type Json,
  type Policy,
  type Turn,
  type TurnField,
} from "@headwater/model";
import type { Run } from "../../link/run.ts";
import { monthOf } from "../../link/values/months.ts";
import { speakerOf } from "../../link/values/principal.ts";
import { MONTH_BEFORE, type Quantity, quantitiesIn } from "../../link/values/quantities.ts";
import type { Use } from "../../link/values/use.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, textOf } from "../../read/payloads.ts";
import { repliesNext, type Trails } from "./trails.ts";

/** Of one payload. */
const MOST_CHARACTERS = 50_000;
const MOST_FIELDS = 1_000;
/** Of one value in one field. */
const MOST_MARKS = 20;
const DAY_AND_YEAR = /^\d\d?(?:st|nd|rd|th)?(?:,? \d{4})?$/;

/** A window of steps in full text, with the places of the values that were traced. */
export function conversation(run: Run, trails: Trails, { from = 1, limit = 50 }: ConversationQuery): Conversation {
  const turns = run.steps
    .slice(from - 1, from - 1 + limit)
    .map((event) =>
      repliesNext(run, event)
        ? { event: event.id, said: [], result: [], repliesNext: true }
        : turnOf(event, trails, run.policy),
    );
  const named = turns.flatMap(({ said, result }) => [...said, ...result].flatMap(({ marks }) => marks));
  const entries = named.flatMap(({ trail: id }) => {
    const trail = trails.byId.get(id);
    return trail ? [[id, trail] as const] : [];
  });
  return { turns, trails: Object.fromEntries(entries) };
}

function turnOf(event: Event, trails: Trails, policy: Policy | undefined): Turn {
  const { kind, input, output, error } = event;
  const isMessage = kind === "input" || kind === "world";
  const speaks = kind === "model" || kind === "output";
  const said = fieldsOf(speaks ? output : isMessage ? (output ?? input) : (input ?? declaredBy(event)));
  const result = fieldsOf(speaks || isMessage ? error : (output ?? error));

  const used = groupBy(trails.used.get(event) ?? [], ({ use }) => use.path);
  for (const field of said.fields) {
    const uses = used.get(field.path) ?? [];
    const quantities = uses.length > 0 ? quantitiesIn(field.text) : [];
    field.marks = uses.flatMap(({ trail, use }) =>
      placesOf(use, field.text, quantities).map(([start, end]) => ({ start, end, trail })),
    );
  }
  const fields = [...result.fields, ...said.fields];
  for (const { trail, holding } of trails.held.get(event) ?? []) {
    const { path, text, start, end } = holding;
    const spelling = text.slice(start, end);
    const own = fields.find((field) => field.path === path && field.text.slice(start, end) === spelling);
    if (own) own.marks.push({ start, end, trail });
    // It was found as the key of a map, and such a key is often a field of its entry too.
    else fields.find((field) => field.text === spelling)?.marks.push({ start: 0, end: spelling.length, trail });
  }
  for (const field of fields) field.marks = apart(field.marks.map((mark) => withMonth(mark, field.text)));
  const speakers = (speaks || isMessage ? said : result).fields.map(({ path, text }) =>
    speakerOf(event, { key: path.split("/").findLast((key) => !/^\d+$/.test(key)) ?? "", value: text }, policy),
  );
  const principal = speakers.includes("third-party") ? "third-party" : speakers[0];
  return {
    event: event.id,
    said: said.fields,
    result: result.fields,
    principal,
    cut: said.cut || result.cut || undefined,
  };
}

/** A plan or a lease has no payload: what it declares is what it says. */
function declaredBy({ kind, details = {} }: Event): Json | undefined {
  return (details as Record<string, Json | undefined>)[kind];
}

function fieldsOf(payload: Json | undefined): { fields: TurnField[]; cut: boolean } {
  const fields: TurnField[] = [];
  let room = MOST_CHARACTERS;
  const leaves = leavesOf(payload ?? undefined);
  // A search that found nothing has no leaves, but its `[]` is a result.
  for (const { path, value } of leaves.length > 0 ? leaves : [{ path: "", value: textOf(payload) }]) {
    if (path === "" && value === "") continue;
    if (fields.length === MOST_FIELDS) return { fields, cut: true };
    const whole = `${value}`;
    const text = cutText(whole, room);
    fields.push({ path, text, marks: [] });
    if (text.length < whole.length) return { fields, cut: true };
    room -= text.length;
  }
  return { fields, cut: false };
}

/** Where a value is spelled in the field that used it. */
function placesOf({ value, whole }: Use, text: string, quantities: Quantity[]): [start: number, end: number][] {
  if (whole) return [[0, text.length]];
  const respelled = quantities.filter(({ canonical }) => canonical === value.text);
  if (respelled.length > 0) return respelled.slice(0, MOST_MARKS).map(({ start, end }) => [start, end]);
  const places: [number, number][] = [];
  const { length } = value.text;
  for (
    let at = text.indexOf(value.text);
    at >= 0 && places.length < MOST_MARKS;
    at = text.indexOf(value.text, at + length)
  ) {
    if (!/[a-z\d]/i.test(text.charAt(at - 1) + text.charAt(at + length))) places.push([at, at + length]);
  }
  return places;
}

/** A date such as "May 20th" is found at its day. */
function withMonth(mark: TurnField["marks"][number], text: string): TurnField["marks"][number] {
  if (!DAY_AND_YEAR.test(text.slice(mark.start, mark.end))) return mark;
  const before = MONTH_BEFORE.exec(text.slice(Math.max(0, mark.start - 18), mark.start));
  return before && monthOf(before[1]) ? { ...mark, start: mark.start - before[0].length } : mark;
}

/** Of marks that overlap, the first and longest stands. */
function apart(marks: TurnField["marks"]): TurnField["marks"] {
  const kept: TurnField["marks"] = [];
  for (const mark of marks.toSorted((a, b) => a.start - b.start || b.end - a.end))
    if (mark.start >= (kept.at(-1)?.end ?? 0) && mark.end > mark.start) kept.push(mark);
  return kept;
}
