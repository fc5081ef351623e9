import {
  ATTR,
  fieldsOf,
  GEN_AI,
  groupBy,
  type Json,
  type JsonObject,
  label,
  readUsage,
  responseUsage,
  usageAttributes,
} from "@headwater/model";
import { object, text } from "../../fields.ts";
import type { Item } from "../documents.ts";
import { asHexId, plainAttributes } from "../span-files.ts";
import { bareSpan, spanRows, timesOf, withoutNulls } from "../span-rows.ts";

/** What the OpenAI Agents SDK's `export` gives. Each span becomes an OpenInference span. */
export const openAiAgents = spanRows({
  name: "openai-agents",
  description: "OpenAI Agents traces",
  under: ["data", "spans"],
  isRow: (row) => row.object === "trace.span" || ("span_data" in row && "trace_id" in row),

  spansOf(rows) {
    const isTrace = ({ value }: Item): boolean =>
      fieldsOf(value).object === "trace" || "workflow_name" in fieldsOf(value);
    const traces = new Map(rows.filter(isTrace).map(({ value }) => [fieldsOf(value).id, fieldsOf(value)]));
    const spans = rows.filter((row) => !isTrace(row));
    return [...groupBy(spans, ({ value }) => fieldsOf(value).trace_id)].flatMap(([id, ofTrace]) => {
      const trace = { id, ...traces.get(id) };
      return withOneRoot(ofTrace, trace).map((span) => ({ ...span, group: traces.get(id)?.group_id }));
    });
  },

  read(span, limits, { group }) {
    const { name, attributes } = readData(object(span.span_data, "span_data") as JsonObject);
    const { open, ...times } = timesOf(span, ["started_at", "ended_at"], !span.parent_id);
    const { message, data } = fieldsOf(span.error);
    const made = span.is_made_up ? { [ATTR.inventedTime]: "duration" } : {};
    const all = withoutNulls({ ...attributes, [GEN_AI.conversationId]: group, "error.data": data, ...open, ...made });
    return {
      ...bareSpan(),
      traceId: asHexId(unprefixed(span.trace_id, "trace_"), 32, "trace_id"),
      spanId: asHexId(unprefixed(span.id ?? span.span_id, "span_"), 16, "id"),
      parentSpanId: span.parent_id ? asHexId(unprefixed(span.parent_id, "span_"), 16, "parent_id") : "",
      name,
      ...times,
      status: {
        code: span.error ? "error" : "unset",
        message: [label(span.error), label(message), label(fieldsOf(data).error)].filter(Boolean).join(": "),
      },
      attributes: plainAttributes(all, "span_data", limits),
    };
  },
});

function unprefixed(id: Json | undefined, prefix: string): Json | undefined {
  return typeof id === "string" && id.startsWith(prefix) ? id.slice(prefix.length) : id;
}

/** After a handoff, each agent may stand directly under the trace, which has no times of its own. */
function withOneRoot(spans: Item[], trace: JsonObject): Item[] {
  const tops = spans.map(({ value }) => fieldsOf(value)).filter((span) => span.span_data && !span.parent_id);
  if (tops.length <= 1) return spans;
  const times = tops.flatMap((span) => [label(span.started_at) ?? [], label(span.ended_at) ?? []].flat()).sort();
  const root = {
    id: `root of ${label(trace.id)}`,
    trace_id: trace.id,
    started_at: times[0],
    ended_at: times[times.length - 1],
    span_data: { type: "custom", name: trace.workflow_name ?? "Agent workflow" },
    is_made_up: true,
  };
  for (const top of tops) top.parent_id = root.id;
  return [{ ...spans[0], value: root }, ...spans];
}

function readData(data: JsonObject): { name: string; attributes: Record<string, Json | undefined> } {
  const type = text(data.type, "span_data.type");
  const name = text(data.name, "span_data.name") || type;
  const kind = "openinference.span.kind";
  switch (type) {
    case "agent":
      return { name, attributes: { [kind]: "AGENT", "agent.name": name } };
    case "function":
      return { name, attributes: { [kind]: "TOOL", "input.value": data.input, "output.value": data.output } };
    case "handoff":
      return {
        name: `handoff to ${label(data.to_agent) ?? "an agent"}`,
        attributes: { [kind]: "TOOL", "input.value": data.from_agent, "output.value": data.to_agent },
      };
    case "guardrail":
      return { name, attributes: { [kind]: "GUARDRAIL", "output.value": { triggered: data.triggered ?? null } } };
    case "generation":
    case "response":
      return { name, attributes: { [kind]: "LLM", ...readModelCall(data) } };
    default:
      return { name, attributes: { "openai_agents.span_data": data } };
  }
}

/** The SDK leaves a response's content with OpenAI, though a processor of the user's own may write it out. */
function readModelCall(data: JsonObject): Record<string, Json | undefined> {
  const output = data.output ?? data.response ?? data._response;
  const response = fieldsOf(Array.isArray(output) ? output[0] : output);
  return {
    "input.value": data.input ?? data._input,
    "output.value": output,
    [GEN_AI.requestModel]: data.model ?? response.model,
    [GEN_AI.responseId]: data.response_id,
    [GEN_AI.toolDefinitions]: data.tools,
    ...usageAttributes(data.usage ? readUsage(data.usage) : responseUsage(response)),
  };
}
