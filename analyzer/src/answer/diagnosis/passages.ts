// Picks the part of a step that a diagnosis speaks of.
import {
  cutText,
  groupBy,
  type Json,
  oneLine,
  type Passage,
  type Policy,
  withoutTerminalCodes,
} from "@headwater/model";
import { maxBy, unique } from "../../common/collections.ts";
import { speakerOf } from "../../link/values/principal.ts";
import type { Event } from "../../read/event.ts";
import { type Leaf, leavesOf } from "../../read/payloads.ts";

const MOST_LEAVES = 5_000;
const MOST_READ = 200_000;
const MOST_RECORDS = 2;
const MOST_FIELDS = 6;
const FIELD_LENGTH = 300;
/** Of a call's field that the diagnosis does not speak of. */
const ASIDE_LENGTH = 120;
/** How much of a long text stands before the words that matter. */
const LEAD_IN = 80;

const QUOTED = /"([^"]{3,})"/g;
const FIGURE = /(?<![\w.-]|[Ss]tep )[\w-]{0,60}\d[\w.-]{0,60}\w(?![\w-]| steps?\b)/g;
/** As in a result that is quoted field by field. */
const FIELD_NAME = /(?:^|, )\w{1,60}: /;
const MOST_MARKS = 20;

/** What some sentences quote, and the amounts and ids in them. */
export function marksIn(sentences: string[], quotes: string[]): string[] {
  const text = sentences.join(" ");
  const quoted = sentences.flatMap((sentence) => Array.from(sentence.matchAll(QUOTED), ([, words]) => words));
  const figures = (text.match(FIGURE) ?? []).flatMap((figure) =>
    /^[\d.]+0$/.test(figure) && +figure ? [figure, `${+figure}`] : figure,
  );
  const marks = [...quotes, ...quoted.flatMap((words) => words.split(FIELD_NAME)), ...figures].map((mark) =>
    oneLine(mark, 500).replace(/…$/, ""),
  );
  return unique(marks.filter((mark) => mark.length > 1)).slice(0, MOST_MARKS);
}

export function passagesOf(event: Event, marks: string[], policy: Policy | undefined): Passage[] {
  const { kind, step, input, output, error, reply } = event;
  const quote = (of: Passage["of"], payload: Json | undefined): Passage[] => {
    const { records, isPartial } = bearing(payload, marks, of);
    return records.map((shown) => {
      const speakers = shown.map((field) => (of === "arguments" ? "agent" : speakerOf(event, field, policy)));
      const principal = speakers.includes("third-party") ? "third-party" : (speakers[0] ?? null);
      const fields = shown.map(({ key, value }) => ({ name: oneLine(key, 60), text: value }));
      return { of, principal, fields, isPartial };
    });
  };
  // A container's payloads repeat those of its steps.
  if (!step) return quote("result", error);
  if (kind === "model" || kind === "output")
    return [...quote("message", output || reply?.calls[0]?.arguments), ...quote("result", error)];
  if (kind === "input" || kind === "world") return quote("message", output ?? input);
  const tellsError = !error || leavesOf(output).some(({ value }) => `${value}`.includes(error));
  return [
    ...(kind === "tool" || kind === "memory" || event.requestedBy ? quote("arguments", input) : []),
    ...quote("result", tellsError ? output : error),
  ];
}

type Field = Leaf & { value: string; held: string[] };

/** Of a result, the one or two records that hold most of the marks. Within those, the marked fields come before others. */
function bearing(
  payload: Json | undefined,
  marks: string[],
  of: Passage["of"],
): { records: Field[][]; isPartial: boolean } {
  const leaves = leavesOf(payload ?? undefined).filter(({ value }) => value !== "");
  const fields = leaves.slice(0, MOST_LEAVES).map((leaf): Field => {
    const value = withoutTerminalCodes(cutText(`${leaf.value}`, MOST_READ)).replace(/\s+/g, " ");
    return { ...leaf, value, held: marks.filter((mark) => value.includes(mark)) };
  });
  const records = [...groupBy(fields, ({ path }) => path.slice(0, path.lastIndexOf("/"))).values()]
    .map((record) => ({ record, weight: unique(record.flatMap(({ held }) => held)).join("").length }))
    .sort((a, b) => b.weight - a.weight);
  const best = records.slice(0, MOST_RECORDS).filter(({ weight }) => weight > records[0].weight / 3);
  const chosen = of === "result" && best.length > 0 ? best.map(({ record }) => record) : [fields];
  const kept = chosen
    .filter((record) => record.length > 0)
    .sort((a, b) => fields.indexOf(a[0]) - fields.indexOf(b[0]))
    .map((record) => {
      const first = new Set(record.toSorted((a, b) => +!a.held[0] - +!b.held[0]).slice(0, MOST_FIELDS));
      return record.filter((field) => first.has(field)).map((field) => ({ ...field, value: excerpt(field, of) }));
    });
  return { records: kept, isPartial: kept.flat().length < leaves.length };
}

function excerpt({ value, held }: Field, of: Passage["of"]): string {
  if (held.length === 0 && of !== "message") return oneLine(value, ASIDE_LENGTH);
  const at = value.indexOf(maxBy(held, ({ length }) => length) ?? "");
  if (value.length <= FIELD_LENGTH || at <= LEAD_IN) return oneLine(value, FIELD_LENGTH);
  const rest = value.slice(cutText(value, at - LEAD_IN).length);
  return `…${oneLine(rest.replace(/^\S{0,20} /, ""), FIELD_LENGTH)}`;
}
