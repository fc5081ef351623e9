import { z } from "zod";
import { json, nanos, TraceRecord } from "../records/record.ts";
import { Details, Resource } from "./details.ts";

/** Events that hold other events. */
export const CONTAINER_KINDS = ["run", "round", "attempt", "loop", "agent", "branch"] as const;

export const EventKind = z.enum([
  ...CONTAINER_KINDS,
  "input",
  "output",
  "model",
  "embedding",
  "tool",
  "validation",
  "claim",
  "memory",
  "intent",
  "plan",
  "lease",
  "approval",
  "wait",
  "world",
  "checkpoint",
  "resume",
  "handoff",
  "recovery",
  "outcome",
  "other",
]);
export type EventKind = z.infer<typeof EventKind>;

/** Those that `headwater.kind` takes. An embedding is known by its dialect's own attributes. */
export const DeclaredKind = EventKind.exclude(["embedding"]);

export const EventStatus = z.enum(["ok", "error", "waiting", "running", "unknown"]);
export type EventStatus = z.infer<typeof EventStatus>;

export const Role = z.enum(["person", "system", "agent"]);
export type Role = z.infer<typeof Role>;

/** `inputTokens` includes both cache counts. Null means that the trace does not say. */
export const Usage = z.object({
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  cacheReadTokens: z.number().nullable(),
  cacheWriteTokens: z.number().nullable(),
  costUsd: z.number().nullable(),
});
export type Usage = z.infer<typeof Usage>;

export const EventSource = z.object({
  traceId: z.string(),
  spanId: z.string(),
  /** Further spans that are part of this event: its announcements, or the same call seen by another instrumentation. */
  foldedSpanIds: z.array(z.string()).optional(),
  /** In a transcript, the 0-based place of the message, and of the tool's result. */
  message: z.int().optional(),
  resultMessage: z.int().optional(),
});
export type EventSource = z.infer<typeof EventSource>;

/** An event as lists and reports show it: previews, and no payloads. */
export const RunEvent = z.object({
  id: z.string(),
  kind: EventKind,
  name: z.string(),
  /** The command that it ran, or the file that it worked on, in short. */
  subject: z.string().optional(),
  status: EventStatus,
  /** Its 1-based place among the run's steps. Containers and plumbing are not steps. */
  step: z.int().optional(),
  /** The event that contains it. */
  parent: z.string().optional(),
  /** The 1-based round and loop that it falls in, whether declared or inferred, and which try at its task it is. */
  round: z.int().optional(),
  loop: z.int().optional(),
  attempt: z.int().optional(),
  start: nanos,
  end: nanos,
  actor: z.string().optional(),
  role: Role.optional(),
  model: z.string().optional(),
  task: z.string().optional(),
  goal: z.string().optional(),
  tags: z.array(z.string()).optional(),
  /** What it said or was asked to do, and what came back. One short line each. */
  preview: z.string(),
  resultPreview: z.string().optional(),
  error: z.string().optional(),
  /** It failed, and a later step made up for that. */
  recovered: z.boolean().optional(),
  /** It tried to change the world. */
  effect: z.boolean().optional(),
  reads: z.array(Resource).optional(),
  writes: z.array(Resource).optional(),
  usage: Usage.optional(),
  details: Details.optional(),
  /** What the trace does not state, and the analyzer or a file's reader worked out. */
  inferred: z.array(z.enum(["event", "kind", "status", "effect", "resources", "time", "cost", "reply"])).optional(),
  source: EventSource,
});
export type RunEvent = z.infer<typeof RunEvent>;

/** One event with its payloads, and the records that it was read from. */
export const EventDetail = z.object({
  event: RunEvent,
  input: json.optional(),
  output: json.optional(),
  records: z.array(TraceRecord),
});
export type EventDetail = z.infer<typeof EventDetail>;
