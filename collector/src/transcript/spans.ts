// The name and attributes of the span for each piece of a transcript.
import { ATTR, COMPACTION, detailAttribute, GEN_AI, type Json, usageAttributes } from "@headwater/model";
import type { Call, Input, Reply, Result, Transcript } from "./transcript.ts";

export interface SpanContent {
  name: string;
  attributes: Record<string, Json | undefined>;
  /** Empty if it failed with no words of its own. */
  error?: string;
}

export function rootSpan(transcript: Transcript): SpanContent {
  const { name = "conversation", actor, task, tools, score, failed, directory, totals = {} } = transcript;
  const attributes = {
    [ATTR.kind]: "run",
    [ATTR.actor]: actor,
    [ATTR.task]: task,
    [GEN_AI.toolDefinitions]: tools,
    [detailAttribute("run", "status")]: failed ? "failed" : undefined,
    [detailAttribute("outcome", "score")]: score,
    "process.working_directory": directory,
    ...usageAttributes(totals),
  };
  return { name, attributes };
}

export function agentSpan(name = "sub-agent"): SpanContent {
  return { name: `invoke_agent ${name}`, attributes: { [GEN_AI.operation]: "invoke_agent", [GEN_AI.agentName]: name } };
}

export function inputSpan({ role, name, text, actor, message }: Input): SpanContent {
  const attributes = {
    [ATTR.kind]: "input",
    [ATTR.role]: role,
    [ATTR.input]: text,
    [ATTR.actor]: actor,
    [ATTR.tags]: name === COMPACTION ? JSON.stringify([COMPACTION]) : undefined,
    [ATTR.sourceMessage]: message,
  };
  return { name: name ?? (role === "person" ? "user" : role), attributes };
}

export function replySpan(reply: Reply, transcript: Transcript): SpanContent {
  const { model = transcript.model, usage = {}, error } = reply;
  const origin = { [ATTR.actor]: reply.actor, [ATTR.sourceMessage]: reply.message };
  if (reply.scripted) {
    const text = reply.parts.flatMap((part) => (part.type === "text" ? part.content : [])).join("\n");
    return { name: "scripted reply", attributes: { [ATTR.kind]: "output", [ATTR.output]: text, ...origin }, error };
  }
  const parts = reply.parts.map((part) =>
    part.type === "tool_call" ? { type: part.type, id: part.id, name: part.name, arguments: part.arguments } : part,
  );
  const attributes = {
    [GEN_AI.operation]: "chat",
    [GEN_AI.provider]: transcript.provider,
    [GEN_AI.requestModel]: model,
    [GEN_AI.responseId]: reply.responseId,
    [GEN_AI.outputMessages]: JSON.stringify([{ role: "assistant", parts }]),
    ...usageAttributes(usage),
    [ATTR.sawHistory]: true,
    ...origin,
  };
  return { name: model ? `chat ${model}` : "chat", attributes, error };
}

export function toolSpan(message: number, call: Call | undefined, result: Result | undefined): SpanContent {
  const name = call?.name ?? result?.name ?? "tool";
  const attributes = {
    [GEN_AI.operation]: "execute_tool",
    [GEN_AI.toolName]: name,
    [GEN_AI.toolCallId]: call?.id,
    [GEN_AI.toolArguments]: call?.arguments,
    [GEN_AI.toolResult]: result?.text,
    [ATTR.status]: result ? undefined : "unknown",
    [ATTR.sourceMessage]: message,
    [ATTR.sourceResultMessage]: result?.message,
  };
  return { name: `execute_tool ${name}`, attributes, error: result?.isError ? "" : undefined };
}
