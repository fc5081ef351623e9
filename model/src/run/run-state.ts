import { z } from "zod";
import { RunStatus } from "./details.ts";

const events = z.array(z.string());
/** ISO 8601. */
const moment = z.string();

/** Where a run stands now, as far as its records tell. */
export const RunState = z.object({
  status: RunStatus,
  /** The time against which wake-ups and leases were judged. */
  at: moment,
  /** With no contract, the first and the latest request stand as the goal. A policy's goal has no event. */
  goals: z.array(z.object({ text: z.string(), event: z.string().optional(), inferred: z.boolean() })),
  /** The steps that have started and not ended, apart from waits. */
  inProgress: events,
  waits: z.array(
    z.object({
      event: z.string(),
      for: z.enum(["event", "time", "human", "unknown"]),
      until: moment.optional(),
      /** The person whose decision is owed, if the trace names one. */
      by: z.string().optional(),
    }),
  ),
  /** The earliest time that a wait names. `inMs` is negative once it has passed. */
  nextWakeUp: z.object({ event: z.string(), at: moment, inMs: z.number() }).nullable(),
  /** The latest that the agent declared of each unit. */
  budget: z.array(z.object({ unit: z.string(), used: z.number().nullable(), limit: z.number().nullable() })),
  leases: z.array(
    z.object({
      id: z.string(),
      event: z.string(),
      state: z.enum(["live", "expired", "revoked"]),
      scopes: z.array(z.string()),
      /** For a live lease that expires. */
      leftMs: z.number().optional(),
    }),
  ),
  /** `unknown` effects have no result on record, and nothing is at work on them. */
  effects: z.object({ done: events, pending: events, failed: events, unknown: events }),
});
export type RunState = z.infer<typeof RunState>;
