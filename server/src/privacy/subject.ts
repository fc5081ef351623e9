// What mentions a subject. All of it is worked out here, since ClickHouse would log what was looked for.
import { setImmediate } from "node:timers/promises";
import { ERASED, originalDigest } from "@headwater/audit";
import { type Erasure, ErasureSubject, oneLine, type SubjectMatch, searchForm } from "@headwater/model";
import type { Copy, Level, Store } from "@headwater/store";
import type { Intake } from "../intake.ts";
import { type Identifier, identifiersBeside } from "./identifiers.ts";
import { type Finder, finderOf, type Mention, unescaped, wholeMention } from "./mentions.ts";
import { type Field, fieldsOf } from "./record-fields.ts";

const MOST_MATCHES = 100;
/** Each identifier is looked for in every record. */
const MOST_VALUES = 30;
const WORDS_AROUND = 40;
/** Senders wait while this thread works. */
const TURN_MS = 20;

type Row = Pick<Copy, "trace_id" | "span_id" | "digest">;
/** All copies of a record share it, and so does a stand-in. */
const keyOf = ({ trace_id, span_id, digest }: Row): string => trace_id + span_id + originalDigest(digest);

export interface Sightings extends Required<Pick<Erasure, "passedOver" | "tied">> {
  levelOf(row: Row): Level;
  /** By trace id, how many records mention it. */
  records: Map<string, number>;
  matches: Omit<SubjectMatch, "runId">[];
}

export function subjectFinder({ tokensOf }: Intake, subject: string): Finder {
  return finderOf(subject, [subject, subject.toLowerCase(), subject.toUpperCase()].flatMap(tokensOf));
}

export async function findSubject(store: Store, finder: Finder): Promise<Sightings> {
  const levels = new Map<string, Level>();
  const records = new Map<string, number>();
  const matches: Sightings["matches"] = [];
  const longer = new RunsByValue<{ value: string }>();
  const beside = new RunsByValue<Identifier>();
  for await (const row of allRows(store)) {
    if (!finder.suspects(row.structure) && !finder.suspects(row.content)) continue;
    const { name, all, structure } = fieldsOf(row);
    const [inStructure, inAll] = [structure, all].map((fields) => wholeMentions(finder, fields));
    const [first] = [...inStructure, ...inAll];
    if (!first) {
      longer.count(all.flatMap(({ text }) => longerValuesIn(finder, text)));
      continue;
    }
    const key = keyOf(row);
    const isCopy = levels.has(key);
    if (!isCopy || inStructure.length > 0) levels.set(key, inStructure.length > 0 ? ERASED.everything : ERASED.content);
    if (isCopy) continue;
    const { trace_id: traceId, span_id: spanId } = row;
    records.set(traceId, (records.get(traceId) ?? 0) + 1);
    beside.count(
      inAll.flatMap(({ field, mention }) =>
        identifiersBeside(
          mention,
          all.filter((one) => one !== field),
        ),
      ),
    );
    if (matches.length === MOST_MATCHES) continue;
    const loses = inStructure.length > 0 ? "everything" : "content";
    const where = oneLine(first.field.where, 200);
    matches.push({ traceId, spanId, name: oneLine(name, 200), where, words: wordsAround(first.mention), loses });
  }
  const levelOf = (row: Row): Level => levels.get(keyOf(row)) ?? ERASED.nothing;
  const others = beside
    .commonest()
    .filter(({ value }) => ErasureSubject.safeParse(value).success && !wholeMention(finder, value));
  const tied = await stillHeld(store, others.slice(0, MOST_VALUES), levelOf);
  return { levelOf, records, matches, passedOver: longer.commonest().slice(0, MOST_VALUES), tied };
}

/** Those of the identifiers that the erasure leaves in some record. */
async function stillHeld(
  store: Store,
  identifiers: Identifier[],
  levelOf: Sightings["levelOf"],
): Promise<Sightings["tied"]> {
  if (identifiers.length === 0) return [];
  const sought = identifiers.map((one) => ({ ...one, finder: finderOf(one.value), holders: new Set<string>() }));
  for await (const row of allRows(store)) {
    const level = levelOf(row);
    const suspected = sought.filter(({ finder }) => finder.suspects(row.structure) || finder.suspects(row.content));
    if (level === ERASED.everything || suspected.length === 0) continue;
    const left = fieldsOf(row)[level === ERASED.content ? "structure" : "all"];
    for (const { finder, holders } of suspected)
      if (left.some(({ text }) => wholeMention(finder, text))) holders.add(keyOf(row));
  }
  return sought.flatMap(({ kind, value, holders }) =>
    holders.size > 0 ? { kind, value, records: holders.size, inferred: true as const } : [],
  );
}

async function* allRows(store: Store) {
  let turnEnds = 0;
  for await (const page of store.eraser.allTexts()) {
    for (const row of page) {
      yield row;
      if (performance.now() < turnEnds) continue;
      await setImmediate();
      turnEnds = performance.now() + TURN_MS;
    }
  }
}

function wholeMentions(finder: Finder, fields: Field[]): { field: Field; mention: Mention }[] {
  return fields.flatMap((field) => {
    const mention = wholeMention(finder, field.text);
    return mention ? { field, mention } : [];
  });
}

const longerValuesIn = (finder: Finder, text: string): { value: string }[] =>
  [...finder.mentions(text)].flatMap(({ partOf }) => (partOf ? { value: partOf } : []));

function wordsAround({ text, from, to }: Mention): string {
  const [start, end] = [Math.max(0, from - WORDS_AROUND), to + WORDS_AROUND];
  const words = unescaped(text.slice(start, end)).replace(/\s+/g, " ").toWellFormed();
  return `${start > 0 ? "…" : ""}${words}${end < text.length ? "…" : ""}`;
}

/** In how many records each value stands. */
class RunsByValue<Item extends { value: string }> {
  readonly #items = new Map<string, Item & { records: number }>();

  count(ofOneRecord: Item[]): void {
    for (const [form, item] of new Map(ofOneRecord.toReversed().map((one) => [searchForm(one.value), one]))) {
      const known = this.#items.get(form) ?? { ...item, records: 0 };
      this.#items.set(form, { ...known, records: known.records + 1 });
    }
  }

  commonest(): (Item & { records: number })[] {
    return [...this.#items.values()].sort((a, b) => b.records - a.records);
  }
}
