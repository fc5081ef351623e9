import { isObject, type Json, sameJson } from "@headwater/model";
import { flatMap } from "../../common/collections.ts";
import { amend, Expected, reconsider, type Stream } from "../../common/flow.ts";
import { assign, pop, UndoableMap, willChange } from "../../common/undo.ts";
import type { ToolCall, ToolResult } from "../dialects/messages.ts";
import { addEdge } from "../edge.ts";
import { type Event, eventInside, markInferred } from "../event.ts";
import { leavesOf } from "../payloads.ts";

interface Request {
  model: Event;
  call: ToolCall;
  /** Among the calls of that reply. */
  place: number;
  tool?: Event;
}

/** The one request, and the one tool, that bear a call id. Null if several do. */
interface Bearers {
  first: Event;
  request: Request | null | undefined;
  tool: Event | null | undefined;
}

const alone = <T>(earlier: T | null | undefined, bearer: T): T | null => (earlier === undefined ? bearer : null);

/** How many unanswered calls of one name or id are looked through for the best match. */
const LOOK_BACK = 256;

/**
 * Pairs each call that a model asked for with the span that ran it. A call that no span ran becomes an event
 * of its own, placed after the model call.
 */
export function pairToolCalls(events: Stream<Event>): Stream<Event> {
  const requestsOf = new UndoableMap<Event, Request[]>();
  const byId = new UndoableMap<string, Bearers>();
  const bearersOfTool = new UndoableMap<Event, Bearers>();
  const note = (id: string, event: Event, request?: Request): Bearers => {
    const earlier = byId.get(id);
    // Once its call has run, an id may be used again.
    const isFree = !earlier || (request && earlier.request && earlier.tool && earlier.first !== earlier.tool);
    const bearers: Bearers = isFree ? { first: event, request: undefined, tool: undefined } : willChange(earlier);
    if (isFree) byId.set(id, bearers);
    const wasPair = Boolean(bearers.request && bearers.tool);
    if (request) bearers.request = alone(bearers.request, request);
    else bearers.tool = alone(bearers.tool, event);
    if (wasPair || (bearers.request && bearers.tool)) reconsider(bearers.first);
    return bearers;
  };
  events.each((event) => {
    if (event.kind === "tool" && event.callId) bearersOfTool.set(event, note(event.callId, event));
    if (event.kind !== "model" || !event.reply?.calls.length) return;
    const requests = event.reply.calls.map((call, place): Request => ({ model: event, call, place, tool: undefined }));
    requestsOf.set(event, requests);
    for (const request of requests) {
      if (request.call.id) note(request.call.id, event, request);
    }
  });

  // An id that occurs once needs no clock, so it survives skew.
  events.each((event) => {
    const { request, tool } = (event.kind === "tool" && bearersOfTool.get(event)) || {};
    if (request && tool) pair(request, tool);
  });

  const open = new UndoableMap<string, Request[]>();
  const lastModel = new UndoableMap<Event | undefined, Event>();
  events.each((event) => {
    if (event.kind === "model") lastModel.set(event.thread, event);
    // Reversed, so that the end of a list holds the first call of the latest model call.
    for (const request of requestsOf.get(event)?.toReversed() ?? []) {
      if (request.tool) continue;
      open.append(`name ${request.call.name}`, request);
      if (request.call.id) open.append(`id ${request.call.id}`, request);
    }
    if (event.kind !== "tool" || event.requestedBy) return;
    const sameId = nearestOpen(open.get(`id ${event.callId}`), event);
    const request = sameId ?? nearestOpen(open.get(`name ${event.name}`), event);
    const model = lastModel.get(event.thread);
    const handoff = request ? undefined : handoffAskedFor(event, (model && requestsOf.get(model)) ?? []);
    if (request) pair(request, event, sameId ? undefined : 0.9);
    else if (handoff) pairHandoff(handoff, event);
    else if (model && mayHaveAsked(model, event)) noteRequest(model, event, 0.6);
  });

  const withUnrunCalls = (event: Event): Event | Event[] => {
    const unrun = event.kind === "model" && requestsOf.get(event)?.filter(({ tool }) => !tool);
    if (!unrun || unrun.length === 0) return event;
    return [
      event,
      ...unrun.map((request) => fillIn(request, toolInside(event, `call${request.place}`, event.end, request.call))),
    ];
  };
  return events.map((batch) => flatMap(batch, withUnrunCalls));
}

/**
 * The OpenAI Agents SDK names a handoff's span after the agent, and its tool `transfer_to_` that agent unless told
 * otherwise. It runs the other calls first.
 */
function handoffAskedFor({ name }: Event, requests: Request[]): Request | undefined {
  if (!/^handoff to (?!None$)/.test(name)) return undefined;
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
  const open = requests.filter(({ tool }) => !tool);
  const usual = plain(name.replace("handoff", "transfer"));
  return open.find(({ call }) => plain(call.name) === usual) ?? (open.length === 1 ? open[0] : undefined);
}

/** A span that names the next agent did hand over. Its error is that the model asked for other handoffs too. */
function pairHandoff(request: Request, handoff: Event): void {
  if (handoff.status === "error") {
    amend(handoff, { status: "ok", error: undefined });
    markInferred(handoff, "status");
  }
  amend(handoff, { name: request.call.name, input: request.call.arguments });
  pair(request, handoff, 0.9);
}

export function noteRequest(model: Event, tool: Event, confidence?: number): void {
  reconsider(model);
  amend(tool, { requestedBy: model });
  addEdge(model, tool, "requested", { confidence });
}

function pair(request: Request, tool: Event, confidence?: number): void {
  assign(request, { tool });
  fillIn(request, tool, confidence);
}

function fillIn({ model, call, place }: Request, tool: Event, confidence?: number): Event {
  noteRequest(model, tool, confidence);
  const input = tool.input === undefined || isRetelling(tool.input, call.arguments) ? call.arguments : tool.input;
  amend(tool, { callId: tool.callId ?? call.id, input, actor: tool.actor ?? model.actor });
  // The provider ran this tool itself, so the reply holds its result too.
  const { calls = [], results = [] } = model.reply ?? {};
  const hasId = ({ id }: { id?: string }): boolean => id === call.id;
  const result = results.length > 0 && results.filter(hasId)[calls.slice(0, place).filter(hasId).length];
  if (result) giveResult(tool, result);
  return tool;
}

function mayHaveAsked({ reply, finishReason }: Event, tool: Event): boolean {
  // Only a model gives a call an id.
  if (!reply) return tool.callId !== undefined || /tool|function/i.test(finishReason ?? "");
  // Some agents ask in words or in code: `Action: search`, `search(query)`.
  const asks = [`${tool.name}(`, `Action: ${tool.name}`, `"${tool.name}"`, `<${tool.name}>`];
  return reply.calls.length === 0 && asks.some((words) => reply.text.includes(words));
}

/** Whether a span holds the model's arguments in a worse form: wrapped, or as Python prints them. */
function isRetelling(input: Json | undefined, asked: Json | undefined): boolean {
  if (!isObject(asked) || Object.keys(asked).length === 0) return false;
  if (typeof input === "string") return leavesOf(asked).every(({ value }) => input.includes(`${value}`));
  return isObject(input) && "input" in input && sameJson(input, { input: asked });
}

export function giveResult(tool: Event, { output, failed }: ToolResult): void {
  // A paused call that was answered without being run again may have been done elsewhere, or refused.
  const answered = tool.status === "unknown" ? "ok" : tool.status === "waiting" ? "unknown" : tool.status;
  amend(tool, { output: tool.output ?? output, status: failed ? "error" : answered });
}

/** Links a person's approval to the call whose id it names. */
export function linkApprovals(events: Stream<Event>): void {
  const approves = ({ callId, details }: Event): unknown => callId && details?.approval?.decision === "approved";
  if (!events.mayHave(approves)) return;
  const approvals = new UndoableMap<string | undefined, Event[]>();
  const expected = new Expected();
  events.each((event) => {
    if (approves(event)) {
      approvals.append(event.callId, event);
      expected.arrive(`${event.callId}`);
    }
    if (event.kind === "tool" && event.callId) expected.add(event.callId, event);
  });
  const used = new UndoableMap<string | undefined, number>();
  events.each((event) => {
    const taken = used.get(event.callId) ?? 0;
    const approval = event.kind === "tool" && approvals.get(event.callId)?.[taken];
    if (!approval) return;
    used.set(event.callId, taken + 1);
    addEdge(approval, event, "authority");
  });
}

export function toolInside(host: Event, suffix: string, at: bigint, call: ToolCall): Event {
  return eventInside(host, suffix, at, {
    kind: "tool",
    name: call.name,
    status: "unknown",
    callId: call.id,
    input: call.arguments,
  });
}

function nearestOpen(requests: Request[] | undefined, tool: Event): Request | undefined {
  while (requests?.at(-1)?.tool) pop(requests);
  const candidates = requests?.slice(-LOOK_BACK).filter((request) => !request.tool) ?? [];
  if (candidates.length <= 1) return candidates[0];
  const named = candidates.filter((request) => request.call.name === tool.name);
  return (
    named.findLast(({ call }) => sameJson(call.arguments, tool.input)) ??
    named.findLast(({ call }) => isRetelling(tool.input, call.arguments)) ??
    named.at(-1) ??
    candidates.at(-1)
  );
}
