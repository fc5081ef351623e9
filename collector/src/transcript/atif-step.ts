// One step of an ATIF trajectory: what was said, the calls that it made, and what they returned.
import { contentText, type Json, type JsonObject, unwrapJson } from "@headwater/model";
import { expected, mapList, object, quote, within } from "../fields.ts";
import { countOf, fieldsOf, label, timeOf } from "./loose-fields.ts";
import type { Call, Input, Part, Result, Step, SubAgent, Usage } from "./transcript.ts";
import { functionTagsIn, tagsIn, toCall } from "./written-calls.ts";

interface Setting {
  speaker: Input["role"];
  model?: string;
  /** By `trajectory_id`. */
  embedded: Map<string, SubAgent>;
  warn(message: string): void;
}

export function readAtifStep(step: JsonObject, message: number, setting: Setting): Step[] {
  const { source } = step;
  if (source !== "agent" && source !== "user" && source !== "system")
    throw expected("source", "system, user or agent", source);
  const place = { id: `${message}`, message, time: timeOf(step.timestamp) };
  const text = contentText(step.message);
  const observed = within("observation", () => objects(fieldsOf(step.observation).results, "results"));
  if (step.is_copied_context === true) {
    // The model saw it, but it happened, and is counted, in an earlier trajectory.
    const all = [text, ...observed.map(({ content }) => contentText(content))].join("\n");
    return [
      { kind: "input", ...place, role: source === "system" ? source : "agent", name: "copied context", text: all },
    ];
  }

  const listed = mapList(step.tool_calls, "tool_calls", (call) => readCall(object(call) as JsonObject));
  const written = listed.length === 0 && source === "agent" && observed.length > 0 ? callsInText(text) : [];
  const calls = [...listed, ...written].map((call, at) => ({ ...call, id: call.id ?? `step-${message}-${at}` }));
  const results = readResults(observed, calls, message, setting);
  if (source !== "agent") {
    const role = source === "user" ? setting.speaker : source;
    return [{ kind: "input", ...place, role, text }, ...results.map((result) => ({ ...result, time: place.time }))];
  }
  const parts: Part[] = [
    ...(step.reasoning_content ? [{ type: "reasoning" as const, content: contentText(step.reasoning_content) }] : []),
    ...(text === "" ? [] : [{ type: "text" as const, content: text }]),
    ...calls,
  ];
  const model = label(step.model_name) ?? setting.model;
  const usage = usageOf(fieldsOf(step.metrics));
  return [{ kind: "reply", ...place, model, usage, scripted: countOf(step.llm_call_count) === 0, parts }, ...results];
}

function objects(value: Json | undefined, path: string): JsonObject[] {
  return mapList(value, path, (item) => object(item) as JsonObject);
}

function readCall({ tool_call_id: id, function_name: name, arguments: given }: JsonObject): Call {
  if (typeof name !== "string") throw expected("function_name", "the tool's name", name);
  return toCall(name, given ?? {}, label(id));
}

/** Agents without function calling write their calls in the reply: as tags, or as keystrokes for a terminal. */
function callsInText(text: string): Call[] {
  const tagged = functionTagsIn(text);
  if (tagged.length > 0) return tagged;
  const { commands } = fieldsOf(unwrapJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)));
  const typed = Array.isArray(commands)
    ? commands.map((command) => contentText(fieldsOf(command).keystrokes))
    : tagsIn(text, "keystrokes").map(([, keys]) => keys);
  // One screen comes back for all the commands, so they are one call.
  return typed.some(Boolean) ? [toCall("terminal", { keystrokes: typed.join("") })] : [];
}

/** A result belongs to a call of its own step. One that names none takes the first that no result names. */
function readResults(observed: JsonObject[], calls: Call[], message: number, setting: Setting): Result[] {
  const named = new Set(observed.map((result) => label(result.source_call_id)));
  const unnamed = calls.filter(({ id }) => !named.has(id)).reverse();
  return observed.flatMap((result, at) => {
    const agents = subAgentsOf(result, setting);
    const callId = label(result.source_call_id) ?? unnamed.pop()?.id;
    if (callId === undefined && result.content == null && agents.length === 0) return [];
    const id = `${message} result ${at}`;
    const { is_error: failed, tool_result_is_error: alsoFailed } = fieldsOf(result.extra);
    const name = callId === undefined ? "observation" : undefined;
    const isError = failed === true || alsoFailed === true;
    return {
      kind: "result",
      id,
      message,
      callId: callId ?? id,
      name,
      text: contentText(result.content),
      isError,
      agents,
    };
  });
}

function subAgentsOf(result: JsonObject, { embedded, warn }: Setting): SubAgent[] {
  return objects(result.subagent_trajectory_ref, "subagent_trajectory_ref").flatMap((reference) => {
    const agent = embedded.get(label(reference.trajectory_id) ?? "");
    const where = label(reference.trajectory_path ?? reference.trajectory_id ?? reference.session_id) ?? "";
    if (!agent) warn(`the sub-agent ${quote(where)} is not in this file, so its steps and tokens are left out`);
    return agent ?? [];
  });
}

function usageOf(metrics: JsonObject): Usage {
  return {
    input: countOf(metrics.prompt_tokens),
    output: countOf(metrics.completion_tokens),
    cacheRead: countOf(metrics.cached_tokens),
    cacheWrite: countOf(fieldsOf(metrics.extra).cache_creation_input_tokens),
    costUsd: countOf(metrics.cost_usd),
  };
}
