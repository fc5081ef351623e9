import { ATTR, type JsonObject, type RunStatus } from "@headwater/model";
import type { Run } from "../link/run.ts";
import { amount, object } from "../read/dialects/fields.ts";
import { type Event, isRequest } from "../read/event.ts";
import { isPause } from "../read/events/pauses.ts";

/** A run that declares no end has settled after this much silence. */
const QUIET_MS = 30_000;
const MISSED_HEARTBEATS = 3;
/** OTLP's span kind. */
const SERVER = 2;
const REQUESTS = ["llm.invocation_parameters", "langfuse.observation.model.parameters", "input.value"];

const isWaiting = ({ status }: Event): boolean => status === "waiting";
const isRoot = ({ span, inferred }: Event): boolean =>
  span.signal === "span" && span.parentSpanId === "" && !inferred?.includes("event");
/** A server's span is a root as far as its own service goes: its parent is the caller's. */
const isOrphan = ({ span, parent }: Event): boolean => span.signal === "span" && !parent && span.kind !== SERVER;

/** In a loop that has no span, each call is a root. The loop goes on after a request for a tool, and after the tool. */
function isMidLoop({ kind, reply, finishReason, requestedBy, span }: Event): boolean {
  if (kind !== "model") return requestedBy !== undefined && requestedBy.span.traceId !== span.traceId;
  if (forcesTool(span.attributes)) return false;
  return reply ? reply.calls.length > reply.results.length : /tool|function/i.test(finishReason ?? "");
}

/** A request that names the tool to call is after its arguments, as structured output. Nothing will run it. */
function forcesTool(attributes: JsonObject): boolean {
  const requests = REQUESTS.map((key) => object(attributes[key]));
  const choices = requests.map((request) => request.tool_choice ?? request.function_call);
  return [...choices, attributes["ai.prompt.toolChoice"]]
    .map(object)
    .some((choice) => choice.name ?? choice.toolName ?? object(choice.function).name);
}

export interface StatusNow {
  status: RunStatus;
  /** The silence at which the status would change with no new record. */
  changesAtSilenceMs: number | null;
}

export function standingOf({ events, ofKind, where, gaps }: Run, hasFailed: boolean, silenceMs: number): StatusNow {
  if (events.length === 0) return { status: "unknown", changesAtSilenceMs: null };
  const until = (ms: number, before: RunStatus, after: RunStatus): StatusNow =>
    silenceMs < ms ? { status: before, changesAtSilenceMs: ms } : { status: after, changesAtSilenceMs: null };
  const whole = ofKind("run").at(-1);
  if (whole?.status === "running") {
    const waits = where(isWaiting).some(({ index }) => index > whole.index);
    const heartbeat = amount(whole.span.attributes[ATTR.heartbeat]) ?? QUIET_MS;
    return until(heartbeat * MISSED_HEARTBEATS, waits ? "waiting" : "running", "lost");
  }

  const declared = whole?.details?.run?.status;
  const latestTrace = events.at(-1)?.span.traceId;
  // The code that called a paused framework returns as usual, so its run may well say that it completed.
  const pause = where(isWaiting).findLast((event) => !declared || isPause(event));
  const paused =
    pause !== undefined &&
    pause.span.traceId === latestTrace &&
    !where(isRequest).some(({ index }) => index > pause.index);
  const otherwise = gaps.has("nothing-read") ? "unknown" : "completed";
  const ended: RunStatus =
    declared && declared !== "completed" ? declared : hasFailed ? "failed" : paused ? "waiting" : otherwise;
  // A root span leaves last, so while it is missing the trace may still be going.
  const roots = where(isRoot).filter(({ span }) => span.traceId === latestTrace);
  if (whole || (roots.length > 0 && !isMidLoop(roots[roots.length - 1]))) return until(0, "running", ended);
  // Silence cannot tell an agent that died from a slow call. Log records have no root to wait for,
  // and an agent or workflow that holds all the rest has ended, whatever called it.
  const orphans = where(isOrphan).filter(({ span }) => span.traceId === latestTrace);
  const isOneAgent =
    orphans.length === 1 && ofKind("agent").some((agent) => [agent, agent.parent].includes(orphans[0]));
  const isCutShort = roots.length > 0 || (orphans.length > 0 && !isOneAgent);
  return until(QUIET_MS, "running", isCutShort && ended === "completed" ? "unknown" : ended);
}
