import { createHash } from "node:crypto";
import {
  ATTR,
  canonicalJson,
  GEN_AI,
  type Json,
  type JsonObject,
  type Limits,
  type TraceRecord,
} from "@headwater/model";
import { newTally } from "../crowding.ts";
import { limitRecord } from "../limits.ts";
import { asCopiedContext } from "./copied-history.ts";
import { type Draft, draftsOf } from "./drafts.ts";
import type { Step, Transcript } from "./transcript.ts";

const INTERNAL_SPAN = 1;
const MILLISECOND = 1_000_000n;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** One trace for each of a file's transcripts. The same run always gives the same records, whatever file holds it. */
export function transcriptsToRecords(transcripts: Transcript[], limits: Limits): TraceRecord[][] {
  const copies = new Map<string, number>();
  const tally = newTally(limits);
  return transcripts.map((transcript) => {
    const steps = [transcript.steps ?? [], ...(transcript.agents?.values() ?? [])].flat();
    for (const step of steps) tally("records", step.kind === "result" ? 0 : 1 + countCalls(step));
    const digest = digestOf(transcript.content);
    const copy = transcript.grows ? 0 : (copies.get(digest) ?? 0);
    copies.set(digest, copy + 1);
    const traceId = (copy === 0 ? digest : sha256(`${digest}:${copy}`)).slice(0, 32);
    return toRecords(traceId, transcript, limits);
  });
}

function countCalls(step: Step): number {
  return step.kind === "reply" ? step.parts.filter(({ type }) => type === "tool_call").length : 0;
}

/** A session's UUID serves as it is, so that its owner can find the run. */
function digestOf(content: Json): string {
  const isUuid = typeof content === "string" && UUID.test(content) && /[1-9a-f]/.test(content);
  return isUuid ? content.replaceAll("-", "") : sha256(canonicalJson(content));
}

function toRecords(traceId: string, transcript: Transcript, limits: Limits): TraceRecord[] {
  const spanId = (key: string): string => sha256(`${traceId}:${key}`).slice(0, 16);
  const drafts = draftsOf(transcript);
  const hasClock = drafts.some(({ start }) => start !== undefined);
  const timesOf = clock(drafts, transcript.stepsBefore ?? 0);
  const runId = transcript.runKey && digestOf(transcript.runKey).slice(0, 32);
  const resource = {};
  const scope = { name: "headwater.transcript", version: "" };
  return drafts.map((draft, index) => {
    const { start, end, invented } = timesOf(draft, index);
    const given = Object.entries({
      ...draft.attributes,
      [GEN_AI.conversationId]: index === 0 ? runId : undefined,
      [ATTR.inventedTime]: invented,
      [ATTR.sequence]: hasClock ? draft.sequence : undefined,
      [ATTR.revision]: transcript.grows ? draft.revision : undefined,
    }).filter(([, value]) => value !== undefined);
    const record: TraceRecord = {
      signal: "span",
      traceId,
      spanId: spanId(draft.key),
      parentSpanId: draft.parent === undefined ? "" : spanId(draft.parent),
      name: draft.name,
      kind: INTERNAL_SPAN,
      start: `${start}`,
      end: `${end}`,
      status: { code: draft.error === undefined ? "unset" : "error", message: draft.error ?? "" },
      attributes: Object.fromEntries(given) as JsonObject,
      events: [],
      links: [],
      dropped: 0,
      resource,
      scope,
    };
    return limitRecord(draft.copied ? asCopiedContext(record) : record, limits);
  });
}

type Times = { start: bigint; end: bigint; invented?: "all" | "duration" };

/** Gives each draft its times, in order. One that has none takes those of the draft before it. */
function clock(drafts: Draft[], stepsBefore: number): (draft: Draft, index: number) => Times {
  let now = drafts.find(({ start }) => start !== undefined)?.start;
  return ({ start, end, estimated, parent }, index) => {
    if (start !== undefined) {
      now = parent === undefined ? start : (end ?? start);
      return { start, end: end ?? start, invented: estimated ? "duration" : undefined };
    }
    if (now !== undefined) return { start: now, end: now, invented: "all" };
    // With no clock at all, each step is an instant, a millisecond after the one before.
    const tick = (at: number): bigint => BigInt(stepsBefore + at + 1) * MILLISECOND;
    return { start: tick(index), end: tick(parent === undefined ? drafts.length : index), invented: "all" };
  };
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
