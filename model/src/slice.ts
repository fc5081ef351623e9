import { z } from "zod";
import { Edge } from "./edge.ts";
import { RunEvent } from "./event.ts";
import { Gap } from "./gap.ts";

/** An event is named by its id, its step number, or its name (the last event that has it). */
export const SliceQuery = z.strictObject({
  /** What led to this event. */
  causes: z.string().optional(),
  /** What this event led to. With `causes` too, the paths from the one to the other. */
  impact: z.string().optional(),
  /** Follow the weak `context` edges as well. */
  context: z.boolean().optional(),
  minConfidence: z.number().min(0).max(1).optional(),
  /** Leave out inferred edges. */
  declaredOnly: z.boolean().optional(),
});
export type SliceQuery = z.infer<typeof SliceQuery>;

export const Slice = z.object({
  /** As asked, with events named by id. */
  query: SliceQuery,
  /** `context` events were not selected, but qualify those that were: authority, earlier attempts, failures. */
  events: z.array(RunEvent.extend({ membership: z.enum(["target", "selected", "context"]) })),
  edges: z.array(Edge),
  /** How many steps the whole run has. */
  runSteps: z.int(),
  gaps: z.array(Gap),
});
export type Slice = z.infer<typeof Slice>;
