import { fieldsOf, isObject, type Json, type JsonObject, label, setKey, unwrapJson } from "@headwater/model";
import { checkDepth } from "../../limits.ts";
import { asHexId } from "../span-files.ts";
import { spanRows } from "../span-rows.ts";
import { readDumpedSpan } from "./span-dump.ts";

const KIND = /^(?:LLM|EMBEDDING|CHAIN|RETRIEVER|RERANKER|TOOL|AGENT|GUARDRAIL|EVALUATOR|PROMPT|UNKNOWN)$/;
const SPAN_ID = "context.span_id";
/** OpenInference sends these as one value, whatever they hold. */
const WHOLE = /(?:^|\.)(?:metadata|json_schema|\w*parameters|arguments|value|(?:in|out)put\.messages)$/;

/** Phoenix nests the attributes that it was sent, and takes the kind out of them. This puts both back. */
export const phoenix = spanRows({
  name: "phoenix",
  description: "Phoenix spans (its dataframe, or from its API)",
  under: ["data", "spans"],
  isRow: (row) => SPAN_ID in row || (isObject(row.context) && KIND.test(`${label(row.span_kind)}`)),

  read(row, limits) {
    // A dataframe has every column in every row.
    const span = Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null && value !== "NaN"));
    const attributes: JsonObject = {};
    for (const [key, value] of Object.entries(span)) {
      if (!/^attributes(?:\.|$)/.test(key)) continue;
      checkDepth(value, limits);
      flatten(key.slice("attributes.".length), key === "attributes" ? unwrapJson(value) : value, attributes);
    }
    if (span.span_kind && span.span_kind !== "UNKNOWN") attributes["openinference.span.kind"] ??= span.span_kind;
    const { trace_id = span["context.trace_id"], span_id = span[SPAN_ID] } = fieldsOf(span.context);
    const context = { trace_id: withoutUuid(trace_id, 32), span_id: withoutUuid(span_id, 16) };
    return readDumpedSpan({ ...span, context, parent_id: withoutUuid(span.parent_id, 16), attributes }, limits);
  },
});

/** Phoenix's own tracer, before it took up OpenTelemetry's, made UUIDs. */
function withoutUuid(id: Json | undefined, digits: number): Json | undefined {
  return typeof id === "string" && id.includes("-") ? asHexId(id, digits, "") : id;
}

function flatten(key: string, value: Json, attributes: JsonObject): void {
  const holdsFields = isObject(value) || (Array.isArray(value) && value.some(isObject));
  if (holdsFields && !WHOLE.test(key)) {
    for (const [name, inner] of Object.entries(value)) flatten(key ? `${key}.${name}` : name, inner, attributes);
  } else if (value !== null) setKey(attributes, key, value);
}
