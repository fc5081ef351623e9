import type { Details, EventKind, EventStatus, Json, Resource, Role, TraceRecord, Usage } from "@headwater/model";
import type { Message } from "./messages.ts";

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
  usage?: Partial<Usage>;
  /** Parsed on demand and never kept, because every call may resend the whole history. */
  prompt?: () => Message[];
  reply?: Message;
  finishReason?: string;
  toolDefinitions?: Json;

  /** Attributes that were there, and could not be read. */
  invalid?: string[];
}

/** Gives nothing for a span that is not in this dialect. */
export type Dialect = (span: TraceRecord) => Reading | undefined;
