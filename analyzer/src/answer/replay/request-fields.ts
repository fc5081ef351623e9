// The tools and sampling settings of a model call, from wherever its dialect keeps them.
import {
  type ChatSettings,
  type ChatTool,
  groupBy,
  isObject,
  type Json,
  type JsonObject,
  setKey,
} from "@headwater/model";
import { flattened, list, object, payload, text } from "../../read/dialects/fields.ts";
import type { ToolCall } from "../../read/dialects/messages.ts";
import { ancestorOf, type Event } from "../../read/event.ts";

/** Each holds a request, or its parameters, as an object. */
const REQUEST_KEYS = [
  "llm.invocation_parameters",
  "invocation_params",
  "input.value",
  "langfuse.observation.model.parameters",
  "langfuse.observation.input",
  "gcp.vertex.agent.llm_request",
  "model_request_parameters",
  "mlflow.spanInputs",
];
/** Each parameter is an attribute under one of these. */
const PARAMETER =
  /^(?:gen_ai\.request|gen_ai\.openai\.request|ai\.settings|ai\.prompt|llm\.request|llm|langsmith\.metadata)\.(?:ls_)?(\w+)$/;

/** By their names in lower case, without underscores. */
export type RequestFields = Map<string, Json>;

export function requestFieldsOf({ span, folded = [] }: Event): RequestFields {
  const fields: RequestFields = new Map();
  const add = ([name, value]: [string | undefined, Json]): void => {
    const key = name?.replaceAll("_", "").toLowerCase();
    const isEmpty = value === null || value === "" || (Array.isArray(value) && value.length === 0);
    if (key && !isEmpty && !fields.has(key)) fields.set(key, value);
  };
  for (const { attributes } of [span, ...folded]) {
    for (const [key, value] of Object.entries(attributes)) add([PARAMETER.exec(key)?.[1], value]);
    add(["functions", flattened(attributes, "llm.request.functions")]);
    for (const request of REQUEST_KEYS.map((key) => object(attributes[key])))
      for (const part of [
        request,
        request.config,
        request.generationConfig,
        request.inferenceConfig,
        request.toolConfig,
      ])
        Object.entries(object(part)).forEach(add);
  }
  return fields;
}

/** A recorded seed is left out, since it would make all samples one. */
export function settingsOf(fields: RequestFields): ChatSettings {
  const first = (...names: string[]): Json | undefined =>
    names.map((name) => fields.get(name)).find((value) => value !== undefined);
  const number = (...names: string[]): number | undefined => {
    const value = Number(text(first(...names)));
    return Number.isFinite(value) ? value : undefined;
  };
  const positive = (...names: string[]): number | undefined =>
    (number(...names) ?? 0) > 0 ? number(...names) : undefined;
  const stop = [payload(first("stop", "stopsequences"))].flat().filter((item) => typeof item === "string");
  const maxTokens = positive("maxtokens", "maxcompletiontokens", "maxoutputtokens", "maxnewtokens");
  return {
    temperature: number("temperature") === 0 ? 0 : positive("temperature"),
    topP: positive("topp"),
    topK: positive("topk"),
    maxTokens: maxTokens && Math.ceil(maxTokens),
    presencePenalty: number("presencepenalty") || undefined,
    frequencyPenalty: number("frequencypenalty") || undefined,
    stop: stop.length > 0 ? stop : undefined,
    toolChoice: choiceOf(payload(first("toolchoice"))),
  };
}

function choiceOf(given: Json | undefined): string | undefined {
  const { type, name, toolName, function: named } = object(given);
  const choice = text(object(named).name ?? name ?? toolName ?? type ?? given);
  return choice === "any" ? "required" : choice === "auto" ? undefined : choice;
}

/** The settings that shape an answer, and that a replay does not send. */
export function unsentSettings(fields: RequestFields): string[] {
  const isSet = (name: string): boolean =>
    fields.has(name) && !/^(?:text|none|disabled)$/.test(`${object(fields.get(name)).type ?? fields.get(name)}`);
  return [
    ...(["responseformat", "responseschema"].some(isSet) ? ["response format"] : []),
    ...(["reasoningeffort", "thinking", "thinkingconfig"].some(isSet) ? ["reasoning setting"] : []),
  ];
}

/** A transcript, and some frameworks, list the tools once, on the run or the agent. */
export function recordedTools(call: Event, fields: RequestFields): ChatTool[] {
  const lists = [
    call.toolDefinitions,
    fields.get("tools"),
    fields.get("functions"),
    [...list(fields.get("functiontools")), ...list(fields.get("outputtools"))],
    // Langfuse's LangChain handlers list them among the messages.
    list(call.span.attributes["langfuse.observation.input"]).flatMap((message) => {
      const { content } = object(message);
      return isObject(content) && content.type === "function" ? [content] : [];
    }),
    ancestorOf(call, ({ toolDefinitions }) => toolDefinitions !== undefined)?.toolDefinitions,
  ].map((given) => list(given).flatMap(toolsIn));
  const tools = lists.find((found) => found.some(({ parameters }) => parameters)) ?? lists.flat();
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()];
}

function toolsIn(given: Json): ChatTool[] {
  const outer = object(given);
  const group = outer.function_declarations ?? outer.functionDeclarations;
  if (group) return list(group).flatMap(toolsIn);
  const tool = object(outer.function ?? outer.toolSpec ?? outer);
  const name = text(tool.name);
  const schema = object(
    tool.parameters ??
      tool.input_schema ??
      tool.inputSchema ??
      tool.parameters_json_schema ??
      tool.parametersJsonSchema,
  );
  const parameters = Object.keys(schema).length > 0 ? (usualSchema(schema.json ?? schema) as JsonObject) : undefined;
  return name ? [{ name, description: text(tool.description), parameters }] : [];
}

/** Gemini writes its types in capitals. */
function usualSchema(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(usualSchema);
  if (!isObject(schema)) return schema;
  const entries = Object.entries(schema).map(([key, value]) => [
    key,
    key === "type" && typeof value === "string" ? value.toLowerCase() : usualSchema(value),
  ]);
  return Object.fromEntries(entries);
}

/** What the calls show of their tools: the names and types of arguments, and nothing of their values. */
export function inferredTools(calls: ToolCall[]): ChatTool[] {
  return [...groupBy(calls, ({ name }) => name)].map(([name, made]) => ({
    name,
    parameters: schemaOf(made.map((call) => (isObject(call.arguments) ? call.arguments : {}))),
  }));
}

function schemaOf(values: Json[]): JsonObject {
  const given = values.filter((value) => value !== null);
  if (given.length === 0) return {};
  if (given.every(Array.isArray)) return { type: "array", items: schemaOf(given.flat()) };
  if (!given.every(isObject))
    return given.every((value) => typeof value === typeof given[0] && typeof value !== "object")
      ? { type: typeof given[0] }
      : {};
  const properties: JsonObject = {};
  for (const [key, entries] of groupBy(given.flatMap(Object.entries), ([key]) => key))
    setKey(properties, key, schemaOf(entries.map(([, value]) => value)));
  return { type: "object", properties };
}
