import { createHash } from "node:crypto";
import {
  ATTR,
  canonicalJson,
  detailAttribute,
  GEN_AI,
  type Json,
  type JsonObject,
  type Limits,
  type TraceRecord,
} from "@headwater/model";
import { limitRecord } from "../limits.ts";
import { pairResults } from "./pair-results.ts";
import type { Call, Input, Reply, Result, Transcript } from "./transcript.ts";

/** A span before it has ids and times. */
interface Draft {
  name: string;
  attributes: Record<string, Json | undefined>;
  isError?: boolean;
}

const INTERNAL_SPAN = 1;

/** One trace for each of a file's transcripts. The same run always gives the same records, whatever file holds it. */
export function transcriptsToRecords(transcripts: Transcript[], limits: Limits): TraceRecord[][] {
  const copies = new Map<string, number>();
  return transcripts.map((transcript) => {
    const digest = sha256(canonicalJson(transcript.content));
    const copy = copies.get(digest) ?? 0;
    copies.set(digest, copy + 1);
    const traceId = (copy === 0 ? digest : sha256(`${digest}:${copy}`)).slice(0, 32);
    return toRecords(traceId, [rootSpan(transcript), ...stepSpans(transcript)], limits);
  });
}

function toRecords(traceId: string, drafts: Draft[], limits: Limits): TraceRecord[] {
  const spanId = (index: number): string => sha256(`${traceId}:${index}`).slice(0, 16);
  // A transcript has an order but no clock, so each step is an instant, a millisecond after the one before.
  const time = (index: number): string => `${index + 1}000000`;
  const rootId = spanId(0);
  const resource = {};
  const scope = { name: "headwater.transcript", version: "" };
  return drafts.map(({ name, attributes, isError }, index) => {
    const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
    const record: TraceRecord = {
      signal: "span",
      traceId,
      spanId: spanId(index),
      parentSpanId: index === 0 ? "" : rootId,
      name,
      kind: INTERNAL_SPAN,
      start: time(index),
      end: time(index === 0 ? drafts.length : index),
      status: { code: isError ? "error" : "unset", message: "" },
      attributes: { ...(Object.fromEntries(given) as JsonObject), [ATTR.inventedTime]: "all" },
      events: [],
      links: [],
      dropped: 0,
      resource,
      scope,
    };
    return limitRecord(record, limits);
  });
}

function rootSpan({ name = "conversation", task, tools, score, failed }: Transcript): Draft {
  const attributes = {
    [ATTR.kind]: "run",
    [ATTR.task]: task,
    [GEN_AI.toolDefinitions]: tools,
    [detailAttribute("run", "status")]: failed ? "failed" : undefined,
    [detailAttribute("outcome", "score")]: score,
  };
  return { name, attributes };
}

function stepSpans({ steps, model }: Transcript): Draft[] {
  const results = pairResults(steps);
  const paired = new Set(results.values());
  const uniqueId = uniqueIds();
  return steps.flatMap((step) => {
    if (step.kind === "input") return inputSpan(step);
    if (step.kind === "result") return paired.has(step) ? [] : toolSpan(step.message, undefined, step);
    const tools: Draft[] = [];
    const parts = step.parts.map((part) => {
      if (part.type !== "tool_call") return part;
      const call = { ...part, id: uniqueId(part.id ?? "call") };
      tools.push(toolSpan(step.message, call, results.get(part)));
      return call;
    });
    return [modelSpan({ ...step, model: step.model ?? model, parts }), ...tools];
  });
}

function inputSpan({ role, text, actor, message }: Input): Draft {
  const attributes = {
    [ATTR.kind]: "input",
    [ATTR.role]: role,
    [ATTR.input]: text,
    [ATTR.actor]: actor,
    [ATTR.sourceMessage]: message,
  };
  return { name: role === "person" ? "user" : "system", attributes };
}

function modelSpan({ parts, model, actor, message }: Reply): Draft {
  const attributes = {
    [GEN_AI.operation]: "chat",
    [GEN_AI.requestModel]: model,
    [GEN_AI.outputMessages]: JSON.stringify([{ role: "assistant", parts }]),
    [ATTR.sawHistory]: true,
    [ATTR.actor]: actor,
    [ATTR.sourceMessage]: message,
  };
  return { name: model ? `chat ${model}` : "chat", attributes };
}

function toolSpan(message: number, call: Call | undefined, result: Result | undefined): Draft {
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
  return { name: `execute_tool ${name}`, attributes, isError: result?.isError };
}

/** Hands out an id as it is the first time, and numbered after that. */
function uniqueIds(): (wanted: string) => string {
  const uses = new Map<string, number>();
  return (wanted) => {
    let id = wanted;
    let use = uses.get(wanted) ?? 1;
    while (uses.has(id)) id = `${wanted}#${++use}`;
    uses.set(id, 1).set(wanted, use);
    return id;
  };
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
