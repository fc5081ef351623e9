import {
  isObject,
  type Json,
  type JsonObject,
  listed,
  oneLine,
  type Statement,
  stepName,
  unwrapJson,
  type Why,
} from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { retrievedBy } from "../../link/grounds/documents.ts";
import { complaintOf, QUOTES_WORDS } from "../../link/grounds/errors.ts";
import { sentencesOn } from "../../link/grounds/instructions.ts";
import { subjectsOf } from "../../link/grounds/records.ts";
import { ownDocuments } from "../../link/grounds/retrievals.ts";
import { byOverlap, proseOf, sentenceAbout, stemsOf } from "../../link/grounds/sentences.ts";
import { quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import type { Edge } from "../../read/edge.ts";
import { type Event, ids } from "../../read/event.ts";
import { type Leaf, textOf } from "../../read/payloads.ts";
import { inferred } from "./statements.ts";

const MAX_FIELDS = 5;
const MAX_DOCUMENTS = 5;

type Field = Pick<Leaf, "key" | "value">;

const isFlag = (value: Field["value"]): boolean => typeof value === "boolean" || value === "yes" || value === "no";

/** What the agent had before it when it decided, beside the values that it copied. */
export function grounds(run: Run, event: Event): Why["grounds"] {
  const linked = (relation: Edge["relation"]): Edge[] => event.causes.filter((edge) => edge.relation === relation);
  const [errors, retrievals, edits] = [linked("responds-to"), linked("draws-on"), linked("quotes")];
  const instructions = linked("falls-under")[0]?.from;
  const records = recordsOf(run, event, retrievals);

  const deed = `${event.name} ${textOf(event.input ?? event.output)}`;
  const known = records
    .flatMap(({ fields }) => fields.map(({ key, value }) => (isFlag(value) ? key : value)))
    .join(" ");
  const rules = instructions ? sentencesOn(event.name, instructions) : [];
  const rule = byOverlap(rules, stemsOf(`${event.name} ${proseOf(event.input)} ${known}`))[0]?.text;
  const lead =
    rules.length > 1
      ? `Of the ${rules.length} sentences of the instructions that speak of it, the closest is`
      : "The instructions speak of it:";
  const found = retrievals.flatMap(({ from }) => ownDocuments(from).map((document) => ({ from, ...document })));
  const documents = [...new Map(found.map((document) => [`${document.names} ${document.text}`, document])).values()];
  return {
    records: ids(records.map(({ from }) => from)),
    errors: ids(errors.map(({ from }) => from)),
    documents: documents.map(({ from, names }) => ({ event: from.id, resource: `document:${names[0]}` })),
    instruction: instructions?.id ?? null,
    statements: [
      ...errors.map(answered),
      ...edits.map(quotedEdit),
      ...records.map(({ from, subject, fields }) => {
        const told = telling(fields, deed, rule).map(
          ({ key, value }) => `${oneLine(key, 40)}: ${oneLine(`${value}`, 60)}`,
        );
        const what = told.length > 0 ? `, which gave ${told.join(", ")}` : "";
        return inferred(`The agent had read about ${oneLine(subject, 80)} at ${stepName(from)}${what}.`, from);
      }),
      ...documents.slice(0, MAX_DOCUMENTS).map(({ from, names, version, text }) => {
        const about = [...names.slice(1).map((name) => oneLine(name, 80)), ...(version ? [`version ${version}`] : [])];
        const name = `${quoted(names[0], 80)}${about.length > 0 ? ` (${about.join(", ")})` : ""}`;
        const words = text ? `: ${quoted(text.length <= 200 ? text : sentenceAbout(text, deed), 200)}` : ".";
        return inferred(`The document ${name} was retrieved for it at ${stepName(from)}${words}`, from);
      }),
      ...(documents.length > MAX_DOCUMENTS ? [others(documents.slice(MAX_DOCUMENTS))] : []),
      ...retrievals.flatMap(({ from }) => droppedOf(from, event)),
      ...(instructions ? [inferred(`${lead} ${quoted(rule, 300)}`, instructions)] : []),
    ],
  };
}

function others(documents: { from: Event; names: string[] }[]): Statement {
  const names = documents.map(({ names }) => quoted(names[0], 60));
  return inferred(`Also retrieved for it: ${listed(names, 10)}.`, ...unique(documents.map(({ from }) => from)));
}

function droppedOf(retrieval: Event, event: Event): Statement[] {
  const { dropped } = retrieval;
  if (!dropped) return [];
  const gone = retrievedBy(retrieval).filter(({ at }) => dropped.places.includes(at));
  const names = listed(
    gone.map(({ names }) => quoted(names[0], 60)),
    10,
  );
  const by = dropped.by === event ? "it" : stepName(dropped.by);
  return [inferred(`Of what ${stepName(retrieval)} found, ${by} dropped ${names}.`, retrieval, dropped.by)];
}

export function answered({ from, evidence }: Edge): Statement {
  const file = evidence?.[0].value;
  const lines = complaintOf(from).split("\n");
  const at = file ? lines.findIndex((line) => line.includes(file)) : -1;
  // Some compilers put the place below the message.
  const start = at > 0 && /^\s*(?:-->|at )/.test(lines[at]) ? at - 1 : at;
  const words = at >= 0 ? lines.slice(start, start + 3).join("\n") : (from.error ?? lines.join("\n"));
  return inferred(`It answers the failure of ${stepName(from)}${words ? `: ${quoted(words, 240)}` : "."}`, from);
}

function quotedEdit({ from, confidence, evidence }: Edge): Statement {
  const words = quoted(evidence?.[0].value);
  return confidence >= QUOTES_WORDS
    ? inferred(`Its error quotes ${words}, which ${stepName(from)} wrote.`, from)
    : inferred(`Its error names ${words}, which ${stepName(from)} was the last to change.`, from);
}

/** The lookups of an effect's target, and the lists that had a row for it. */
function recordsOf(
  { uses }: Run,
  event: Event,
  retrievals: Edge[],
): { from: Event; subject: string; fields: Field[] }[] {
  if (!event.effect) return [];
  const subjects = subjectsOf(event, uses[event.index]);
  const lookups = event.causes.flatMap(({ from, relation, evidence }) => {
    const subject = relation === "acts-on" && !retrievals.some((edge) => edge.from === from) && evidence?.[0].value;
    return subject ? { from, subject, fields: fieldsOf(rowOf(from.output, subject) ?? from.output, subject) } : [];
  });
  const [target] = subjects;
  if (target === undefined || lookups.some(({ subject }) => subject === target)) return lookups;
  const lists = event.causes.flatMap(({ from, kind }) => {
    const isOther = kind === "value" && from.kind === "tool" && !lookups.some((lookup) => lookup.from === from);
    const row = isOther && !from.effect && rowOf(from.output, target);
    return row ? { from, subject: target, fields: fieldsOf(row, target) } : [];
  });
  return [...lists, ...lookups];
}

const MAX_SEARCHED = 5000;

/** The outermost object that has the id as one of its own values. */
function rowOf(output: Json | undefined, id: string): JsonObject | undefined {
  const queue = [unwrapJson(output ?? null)];
  for (const value of queue) {
    if (typeof value !== "object" || value === null) continue;
    const inner = Object.values(value);
    if (isObject(value) && inner.some((own) => typeof own !== "object" && `${own}` === id)) return value;
    for (const own of inner) if (queue.length < MAX_SEARCHED) queue.push(own);
  }
  return undefined;
}

/** A short reply in words is a field of its own. */
function fieldsOf(record: Json | undefined, id: string): Field[] {
  if (!isObject(record))
    return typeof record === "string" && /^.{1,60}$/.test(record) ? [{ key: "result", value: record }] : [];
  const values = Object.values(record);
  if (values.length === 1 && isObject(values[0])) return fieldsOf(values[0], id);
  return Object.entries(record).flatMap(([key, value]) =>
    (typeof value === "object" && value !== null) || `${value}` === id || proseOf(value).length > 120
      ? []
      : { key, value },
  );
}

/** Of a large record: those that the instruction or the call speaks of, and its flags and states. */
function telling(fields: Field[], deed: string, rule = ""): Field[] {
  if (fields.length <= MAX_FIELDS) return fields;
  const inRule = stemsOf(rule);
  const weightOf = ({ key, value }: Field): number => {
    const words = [...stemsOf(key)];
    const isRuled = words.length > 0 && words.every((stem) => inRule.has(stem));
    const isState = isFlag(value) || /^[a-z_ -]{2,20}$/.test(`${value}`) || /status|state/i.test(key);
    return 2 * +isRuled + +isState + +deed.includes(`"${key}":`);
  };
  const kept = fields
    .filter(weightOf)
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, MAX_FIELDS);
  return kept.length > 0 ? fields.filter((field) => kept.includes(field)) : fields.slice(0, MAX_FIELDS);
}
