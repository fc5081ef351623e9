import {
  ATTR,
  type Billed,
  canonicalJson,
  countOf,
  fieldsOf,
  GEN_AI,
  isObject,
  type Json,
  type JsonObject,
  type Limits,
  label,
  readUsage,
  responseUsage,
  type TraceRecord,
  unwrapJson,
  usageAttributes,
} from "@headwater/model";
import { expected, text } from "../../fields.ts";
import { checkDepth } from "../../limits.ts";
import type { Item } from "../documents.ts";
import { asHexId, plainAttributes } from "../span-files.ts";
import { bareSpan, membersOf, spanRows, timesOf, withoutNulls } from "../span-rows.ts";

const STACK = "Traceback (most recent call last):";

/** Each run becomes an OpenInference span, whose kinds are LangSmith's own. */
export const langsmith = spanRows({
  name: "langsmith",
  description: "LangSmith runs",
  under: ["runs", "post", "patch"],
  isRow: (row) => typeof row.run_type === "string" && idOf(row) !== undefined && "start_time" in row,
  spansOf: (rows) => markAlone(merged(withChildren(rows))),

  read: (run, limits, { isAlone }) => readRun(run, limits, isAlone),
});

/** What the UI copies of one run has no id, type or times. */
export const langsmithCopy = spanRows({
  name: "langsmith",
  description: "a LangSmith run's inputs and outputs, if they hold messages",
  isRow: ({ inputs, outputs }) => holdsMessages(inputs) || holdsMessages(outputs),

  read(run, limits) {
    checkDepth(run, limits);
    if (!run.inputs && !run.outputs) throw expected("inputs", "an object", run.inputs);
    const record = readRun(
      { id: canonicalJson(run), name: "run", run_type: "chain", end_time: 0, ...run },
      limits,
      true,
    );
    if (run.start_time == null) record.attributes[ATTR.inventedTime] = "all";
    return record;
  },
});

function readRun(run: JsonObject, limits: Limits, isAlone: boolean): TraceRecord {
  const type = text(run.run_type, "run_type").toUpperCase();
  const extra = opened(run.extra);
  const metadata = opened(extra.metadata ?? run.metadata ?? run.custom_metadata);
  const outputs = opened(run.outputs);
  const parent = run.parent_run_id ?? pathOf(run).at(-2);
  const { open, ...times } = timesOf(run, ["start_time", "end_time"], !parent);
  const error = text(run.error, "error");
  const [message] = error.split(STACK, 1);
  const settings = fieldsOf(extra.invocation_params);
  const isModel = type === "LLM" || type === "EMBEDDING";
  const attributes = withoutNulls({
    "openinference.span.kind": type,
    "input.value": type === "LLM" ? promptIn(opened(run.inputs)) : unboxed(opened(run.inputs), "input"),
    "output.value": type === "LLM" ? replyIn(outputs) : unboxed(outputs, "output", "outputs"),
    "tool.id": extra.tool_call_id,
    [GEN_AI.conversationId]: metadata.conversation_id,
    // A chain's counts are the sum of its children's, so they are kept only where it stands for them.
    ...(isAlone && !isModel && !parent && holdsMessages(outputs) && usageAttributes(usageOf(run, {}, metadata))),
    ...(isModel && {
      [GEN_AI.requestModel]: metadata.ls_model_name ?? settings.model ?? settings.model_name ?? outputs.model,
      [GEN_AI.provider]: metadata.ls_provider,
      [GEN_AI.toolDefinitions]: settings.tools ?? opened(run.inputs).tools,
      ...usageAttributes(usageOf(run, outputs, metadata)),
    }),
    ...Object.fromEntries(Object.entries(metadata).map(([key, value]) => [`langsmith.metadata.${key}`, value])),
    "exception.stacktrace": error.slice(message.length) || undefined,
    ...open,
  });
  return {
    ...bareSpan(),
    traceId: asHexId(traceOf(run), 32, "trace_id"),
    spanId: asHexId(idOf(run), 16, "id"),
    parentSpanId: parent ? asHexId(parent, 16, "parent_run_id") : "",
    name: text(run.name, "name"),
    ...times,
    status: { code: error || run.status === "error" ? "error" : "unset", message: message.trim() || error },
    attributes: plainAttributes(attributes, "", limits),
  };
}

const idOf = (run: JsonObject): string | undefined => label(run.id ?? run.run_id);

const traceOf = (run: JsonObject): Json | undefined => run.trace_id ?? pathOf(run)[0] ?? idOf(run);

const holdsMessages = (fields: Json | undefined): boolean => Array.isArray(opened(fields).messages);

/** A bulk export holds objects as JSON text. */
const opened = (value: Json | undefined): JsonObject => fieldsOf(unwrapJson(value ?? null));

/** The ids from the root down to the run. In `dotted_order`, each follows its time. */
function pathOf({ dotted_order }: JsonObject): string[] {
  return (
    label(dotted_order)
      ?.split(".")
      .map((part) => part.slice(part.indexOf("Z") + 1)) ?? []
  );
}

function withChildren(rows: Item[]): Item[] {
  const all = [...rows];
  for (const row of all) {
    const run = fieldsOf(row.value);
    for (const child of membersOf(row, "child_runs", run.child_runs)) {
      const place = { parent_run_id: idOf(run), trace_id: traceOf(run) };
      if (isObject(child.value)) child.value = { ...withoutNulls(place), ...withoutNulls(child.value) };
      all.push(child);
    }
  }
  return all;
}

/** The SDK reports a run twice: as it starts, and as it ends. An export may list it both alone and in its parent. */
function merged(rows: Item[]): Item[] {
  const runs = new Map<unknown, Item>();
  for (const row of rows) {
    const run = fieldsOf(row.value);
    const key = idOf(run) ?? row;
    const earlier = runs.get(key);
    if (!earlier) runs.set(key, row);
    else {
      const [first, last] = run.end_time ? [earlier.value, run] : [run, earlier.value];
      earlier.value = { ...fieldsOf(first), ...withoutNulls(fieldsOf(last)) };
    }
  }
  return [...runs.values()];
}

/** A run is alone if the file has no model or tool run of its trace. */
function markAlone(rows: Item[]): (Item & { isAlone: boolean })[] {
  const runs = rows.map(({ value }) => fieldsOf(value));
  const withCalls = new Set(runs.filter(({ run_type }) => /^(?:llm|tool)$/i.test(label(run_type) ?? "")).map(traceOf));
  return rows.map((row, at) => ({ ...row, isAlone: !withCalls.has(traceOf(runs[at])) }));
}

/** Inputs and outputs must be objects, so any other value is put under a key. */
function unboxed(fields: JsonObject, ...keys: string[]): Json | undefined {
  const names = Object.keys(fields);
  if (names.length === 0) return undefined;
  return names.length === 1 && keys.includes(names[0]) ? fields[names[0]] : fields;
}

/** A text model is sent a batch, which nearly always holds one prompt. */
function promptIn(inputs: JsonObject): Json {
  return Array.isArray(inputs.prompts) && inputs.prompts.length === 1 ? inputs.prompts[0] : inputs;
}

function replyIn(outputs: JsonObject): Json | undefined {
  const { usage_metadata, ...rest } = outputs;
  return [outputs.output, outputs.messages].find(Array.isArray) ?? unboxed(rest, "output", "outputs");
}

/** The provider's own counts come first. Where it gave none, the row's may be LangSmith's estimate. */
function usageOf(run: JsonObject, outputs: JsonObject, metadata: JsonObject): Billed {
  const { prompt_tokens, completion_tokens, total_tokens, prompt_token_details } = run;
  const counts = [
    responseUsage(outputs),
    responseUsage(unboxed(outputs, "output", "outputs")),
    readUsage(metadata.usage_metadata),
    readUsage(run.token_usage ?? { prompt_tokens, completion_tokens, total_tokens, prompt_token_details }),
  ].find(({ input, output }) => input || output);
  const stated = run.total_cost ?? fieldsOf(run.costs).total_cost ?? fieldsOf(metadata.usage_metadata).total_cost;
  return { ...counts, costUsd: countOf(stated) || counts?.costUsd };
}
