import { z } from "zod";
import { ACROSS_RUNS } from "../across/trail.ts";
import { Argument } from "./effect.ts";
import { RunEvent } from "./event.ts";
import { Gap } from "./gap.ts";

/** One plain sentence, and the events that back it. */
export const Statement = z.object({ text: z.string(), events: z.array(z.string()), inferred: z.boolean() });
export type Statement = z.infer<typeof Statement>;

const part = <Shape extends z.ZodRawShape>(facts: Shape) => z.object({ ...facts, statements: z.array(Statement) });
const maybeEvent = z.string().nullable();

/** Why an event happened. A part has no statements if the trace records nothing for it. */
export const Why = z.object({
  event: z.string(),
  summary: z.string(),
  /** Those that cite the event, with its own first. */
  findings: part({ rules: z.array(z.string()) }),
  /** Those that replayed this decision, or removed this event as a source of another. */
  experiments: part({}),
  trigger: part({ event: maybeEvent, decidedBy: maybeEvent }),
  arguments: z.array(Argument),
  /** The lookups of its target, the errors that it answers, the documents retrieved for it, and its instructions. */
  grounds: part({
    records: z.array(z.string()),
    errors: z.array(z.string()),
    documents: z.array(z.object({ event: z.string(), resource: z.string() })),
    instruction: maybeEvent,
  }),
  priorAttempts: part({ events: z.array(z.string()) }),
  idempotency: part({
    key: z.string().nullable(),
    execution: z.enum(["first", "deduplicated", "duplicate", "possible-duplicate"]).nullable(),
  }),
  authorization: part({ intent: maybeEvent, lease: maybeEvent, approval: maybeEvent }),
  worldState: part({
    observations: z.array(z.object({ event: z.string(), ageMs: z.number().nullable(), overwrittenBy: maybeEvent })),
  }),
  result: part({}),
  ...ACROSS_RUNS,
  gaps: z.array(Gap),
  /** Every event cited above, so that the report can be read alone. */
  events: z.array(RunEvent),
});
export type Why = z.infer<typeof Why>;
