import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { analyze } from "@headwater/analyzer";
import { encodeOtlpJson, readTraceFile, startsLikeTraceFile } from "@headwater/collector";
import { groupRuns, InputError, Report, RunSummary, TraceRecord, unwrapJson } from "@headwater/model";
import fc from "fast-check";
import { lengthPrefixed, toProtobuf } from "../../collector/src/testing/otlp.ts";
import { ROOT } from "./process.ts";

/** The trace files under any folder named `fixtures`, outside what is hidden, built or installed. */
export function findFixtures(folder = "", inFixtures = false): string[] {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (/^(\.|node_modules$|dist$)/.test(entry.name)) return [];
    if (entry.isDirectory()) return findFixtures(path, inFixtures || entry.name === "fixtures");
    return inFixtures && startsLikeTraceFile(readFixture(path)) ? [path] : [];
  });
}

export const readFixture = (path) => readFileSync(join(ROOT, path));
const recordsIn = (bytes) => readTraceFile({ name: "f", bytes }).batches.flatMap(({ records }) => records);

/** Throws unless the bytes give an InputError, or valid records with valid answers. Says whether they gave records. */
export function checkReading(bytes): boolean {
  let records: TraceRecord[];
  try {
    records = recordsIn(bytes);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  for (const record of records) TraceRecord.parse(record);
  for (const [id, run] of groupRuns(records)) {
    const analysis = analyze(id, run, { failed: true });
    const { events } = Report.parse(analysis.report());
    RunSummary.parse(analysis.summary());
    if (events.length > 0)
      JSON.stringify([analysis.why(), analysis.slice({}), events.map(({ id }) => analysis.event(id))]);
  }
  return true;
}

/** Ways to damage a file: as it is, and as the OTLP JSON and protobuf of its records. */
export function damaged(bytes): fc.Arbitrary<Buffer> {
  const otlp = Buffer.from(encodeOtlpJson(recordsIn(bytes)));
  const protobuf = documentsOf(otlp).map(toProtobuf);
  const forms = [bytes, gzipSync(bytes), protobuf[0], lengthPrefixed(...protobuf)];
  const reshapable = [bytes, otlp].map(documentsOf).filter(({ length }) => length > 0);
  return fc.oneof(...reshapable.map((documents) => ({ arbitrary: reshaped(documents), weight: 2 })), {
    arbitrary: fc.constantFrom(...forms).chain(spliced),
    weight: 1,
  });
}

function documentsOf(bytes) {
  const text = bytes.toString().trim();
  for (const parts of [[text], text.split(/\n+(?=[[{])/)]) {
    try {
      return parts.map((part) => JSON.parse(part));
    } catch {
      // It may be JSON Lines, or no JSON at all.
    }
  }
  return [];
}

const anywhere = fc.noBias(fc.nat());

function spliced(bytes) {
  const splice = fc.tuple(anywhere, fc.constantFrom(0, 1, 1, 4, 64, 2 ** 30), fc.uint8Array({ maxLength: 2 }));
  const apply = (before, [place, removed, added]) => {
    const at = place % (before.length + 1);
    return Buffer.concat([before.subarray(0, at), added, before.subarray(at + removed)]);
  };
  return fc.array(splice, { minLength: 1, maxLength: 3 }).map((splices) => splices.reduce(apply, bytes));
}

/** Each stands in the file as this JSON text, since some cannot be written any other way. */
const ODD_VALUES = [
  ...["null", "true", "false", "0", "-1", "0.5", "1e308", "-1e308", "1e999", "NaN", "18446744073709551616"],
  ...["[]", "{}", "[null]", "[[]]", "[{}]", '[""]', '{"__proto__":{}}', '{"toString":1,"valueOf":1}', '{"length":9}'],
  ...['"\\ud83d"', '"\\u0000"', '"__proto__"', '"constructor"', '""', '" "', '"-1"', '"1e999"', '"NaN"', '"("', '"${"'],
  ...['"null"', '"[]"', '"{}"', '"[null]"', '"{\\"a\\":"', '"0001-01-01T00:00:00Z"', '"+275760-09-13T00:00:00Z"'],
  "[".repeat(20_000) + "]".repeat(20_000),
  `"${"[".repeat(20_000)}${"]".repeat(20_000)}"`,
];

const EDITS = {
  odd: ({ holder, key }, _other, choice) => Reflect.set(holder, key, `@odd ${choice % ODD_VALUES.length}@`),
  remove: ({ holder, key }) => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]),
  wrap: ({ holder, key }) => Reflect.set(holder, key, [holder[key]]),
  quote: ({ holder, key }) => Reflect.set(holder, key, JSON.stringify(holder[key])),
  copy: ({ holder, key }, other) => Reflect.set(holder, key, structuredClone(other.holder[other.key])),
  add: ({ holder, key }, other) =>
    Array.isArray(holder)
      ? holder.splice(Number(key), 0, structuredClone(other.holder[other.key]))
      : Reflect.set(holder, other.key, structuredClone(other.holder[other.key])),
};

/** Edits of a file's structure, which reach into strings that hold JSON too. */
function reshaped(documents) {
  const edit = fc.tuple(fc.constantFrom("odd", "odd", ...Object.keys(EDITS)), anywhere, anywhere, fc.boolean());
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) => {
    const copy = structuredClone(documents);
    for (const one of edits) applyEdit(copy, one);
    return Buffer.from(copy.map(written).join("\n"));
  });
}

function applyEdit(root, [kind, place, choice, gently]) {
  const slots = slotsOf(root);
  if (slots.length === 0) return;
  const slot = slots[place % slots.length];
  const inner = unwrapJson(slot.holder[slot.key]);
  if (gently && inner !== slot.holder[slot.key]) {
    applyEdit(inner, [kind, Math.floor(place / slots.length), choice, gently]);
    slot.holder[slot.key] = written(inner);
    return;
  }
  // A value from under the same key makes cycles, repeats and mismatches, where any other makes wrong types.
  const others = gently ? slots.filter(({ key }) => key === slot.key) : slots;
  EDITS[kind](slot, others[choice % others.length], choice);
}

function slotsOf(root) {
  const slots = Object.keys(root).map((key) => ({ holder: root, key }));
  for (const { holder, key } of slots) {
    const value = holder[key];
    if (typeof value === "object" && value !== null)
      slots.push(...Object.keys(value).map((key) => ({ holder: value, key })));
  }
  return slots;
}

function written(value) {
  return JSON.stringify(value ?? null).replace(/"@odd (\d+)@"/g, (_, index) => ODD_VALUES[index]);
}
