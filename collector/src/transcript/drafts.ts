// Lays a transcript out as a tree of spans.
import { isCall } from "./chat-message.ts";
import { pairResults } from "./pair-results.ts";
import { agentSpan, inputSpan, replySpan, rootSpan, type SpanContent, toolSpan } from "./spans.ts";
import type { Call, Result, Step, SubAgent, Transcript } from "./transcript.ts";

/** A span before it has ids, and with only the times that the file gives. */
export interface Draft extends SpanContent {
  /** What its id is made from. */
  key: string;
  parent?: string;
  start?: bigint;
  end?: bigint;
  /** One of its times is a guess. */
  estimated?: boolean;
  /** Orders spans that start together. */
  sequence?: number;
  /** Rises whenever a longer file would change the span. */
  revision: number;
  copied?: boolean;
  agents?: SubAgent[];
}

const ROOT = "root";
/** Room in the sequence for the steps of one message, and for the calls of one reply. */
const PER_MESSAGE = 1000;
const PER_STEP = 100;
/** A rise in a revision that never overtakes that of a later message. */
export const SMALL_REVISION = 2 ** -12;

/** In the order of the conversation, with a sub-agent's steps straight after the call that started it. */
export function draftsOf(transcript: Transcript): Draft[] {
  const uniqueId = uniqueIds();
  const thread = (key: string, steps: Step[] = []): Draft[] => stepDrafts(key, steps, transcript, uniqueId);
  const placed = new Set<string>();
  const agent = ({ id, name }: SubAgent, call?: Draft): Draft[] => {
    if (placed.has(id)) return [];
    placed.add(id);
    const key = `agent ${id}`;
    const steps = thread(key, transcript.agents?.get(id));
    if (!call) {
      // A stand-in. The file that holds the delegating call replaces it, whichever is read first.
      const start = steps.find((step) => step.start !== undefined)?.start;
      return [{ ...agentSpan(name), key, parent: ROOT, start, estimated: true, revision: 0 }, ...steps];
    }
    const span = { ...agentSpan(name), ...extentOf([call, ...steps]), estimated: true, sequence: call.sequence };
    return [{ ...span, key, parent: call.key }, ...steps];
  };

  const drafts: Draft[] = [];
  const add = (first: Draft[]): void => {
    const waiting = first.toReversed();
    for (let draft = waiting.pop(); draft; draft = waiting.pop()) {
      drafts.push(draft);
      const inside = draft.agents?.flatMap((started) => agent(started, draft)) ?? [];
      for (const child of inside.reverse()) waiting.push(child);
    }
  };
  add(thread(ROOT, transcript.steps));
  for (const id of transcript.agents?.keys() ?? []) add(agent({ id }));
  if (!transcript.steps) return drafts;
  const extent = extentOf(drafts);
  const revision = Math.max(extent.revision, (transcript.lastMessage ?? -1) + 1);
  return [{ ...rootSpan(transcript), ...extent, revision, key: ROOT }, ...drafts];
}

function stepDrafts(parent: string, steps: Step[], transcript: Transcript, uniqueId: (id: string) => string): Draft[] {
  const results = pairResults(steps);
  const paired = new Set(results.values());
  let previous: bigint | undefined;
  let position = 0;
  return steps.flatMap((step): Draft[] => {
    const { time, message = -1, lastMessage = message, additions = 0, copied } = step;
    const revisionAt = (last: number): number => last + 1 + (additions + (transcript.mended ? 1 : 0)) * SMALL_REVISION;
    const before = previous;
    previous = time;
    const key = `${parent} ${step.id ?? position++}`;
    const sequence = (message + 1) * PER_MESSAGE + Math.min(step.rank ?? 0, 9) * PER_STEP;
    const place = { key, parent, start: time, end: time, sequence, revision: revisionAt(lastMessage), copied };
    const tool = (call: Call | undefined, result: Result | undefined): Draft => {
      const start = call?.time ?? time;
      const end = latest(start, result?.time);
      return {
        ...place,
        ...toolSpan(message, call, result),
        start,
        end,
        estimated: !call || result?.time === undefined,
        revision: revisionAt(Math.max(result?.lastMessage ?? result?.message ?? 0, message)),
        agents: [...(call?.agents ?? []), ...(result?.agents ?? [])],
      };
    };
    if (step.kind === "input") return [{ ...place, ...inputSpan(step) }];
    if (step.kind === "result") return paired.has(step) ? [] : [tool(undefined, step)];

    const tools: Draft[] = [];
    const parts = step.parts.map((part) => {
      if (!isCall(part)) return part;
      const call = { ...part, id: uniqueId(part.id ?? "call") };
      const number = tools.length + 1;
      tools.push({ ...tool(call, results.get(part)), key: `${key} call ${number}`, sequence: sequence + number });
      return call;
    });
    // A reply is written down as it ends. It began, as far as we can tell, when the step before it was.
    const start = before !== undefined && time !== undefined && before < time ? before : time;
    return [{ ...place, ...replySpan({ ...step, parts }, transcript), start, estimated: true }, ...tools];
  });
}

function extentOf(drafts: Draft[]): Pick<Draft, "start" | "end" | "revision"> {
  let start: bigint | undefined;
  let end: bigint | undefined;
  let revision = 0;
  for (const draft of drafts) {
    if (draft.start !== undefined && (start === undefined || draft.start < start)) start = draft.start;
    end = latest(end, draft.end);
    revision = Math.max(revision, draft.revision);
  }
  return { start, end, revision };
}

function latest(a: bigint | undefined, b: bigint | undefined): bigint | undefined {
  return a === undefined || (b !== undefined && b > a) ? b : a;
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
