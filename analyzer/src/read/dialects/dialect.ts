import type { Details, EventKind, EventStatus, Json, Resource, Role, TraceRecord } from "@headwater/model";
import type { Message } from "./messages.ts";
import type { CallUsage } from "./usage.ts";

/** What one dialect makes of one span. It leaves out what it does not know. */
export interface Reading {
  kind?: EventKind;
  name?: string;
  status?: EventStatus;
  error?: string;
  actor?: string;
  role?: Role;
  task?: string;
  goal?: string;
  tags?: string[];
  input?: Json;
  output?: Json;
  callId?: string;
  reads?: Resource[];
  writes?: Resource[];
  details?: Details;

  model?: string;
  provider?: string;
  responseId?: string;
  usage?: CallUsage;
  /** Parsed on demand and never kept, because every call may resend the whole history. */
  prompt?: () => Message[];
  reply?: Message;
  /** For a wrapper: what each of the model calls inside it answered, as `readTurns` takes it. */
  turns?: Json;
  /** An embedding has no reply, and asks for nothing. */
  embeds?: boolean;
  /** For a reranker, a guardrail or an evaluator. */
  purpose?: "reranks" | "guards" | "evaluates";
  finishReason?: string;
  toolDefinitions?: Json;

  /** For a log record, which is written when the work has ended. */
  durationMs?: number;
  /** The span only tells how its parent went. */
  partOfParent?: boolean;

  /** Attributes that were there, and could not be read. */
  invalid?: string[];
}

/** Gives nothing for a span that is not in this dialect. `known` is what the dialects before it have read. */
export type Dialect = (span: TraceRecord, known: Reading) => Reading | undefined;
