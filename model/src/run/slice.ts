import { z } from "zod";
import { RunEdge } from "./edge.ts";
import { EventKind, RunEvent } from "./event.ts";
import { Gap } from "./gap.ts";

/** An event's id, its step number, or its name (the last event that has it). */
const reference = z.union([z.string(), z.int()]);
const oneOrMore = <T extends z.ZodType>(item: T) => z.union([item, z.array(item)]);

/** An event is selected if it meets every part that is given. In names, `*` stands for any text. */
export const SliceQuery = z.strictObject({
  /** What led to this event. */
  causes: reference.optional(),
  /** What this event led to. With `causes` too, the paths from the one to the other. */
  impact: reference.optional(),
  /** Follow the weak `context` edges as well. */
  context: z.boolean().optional(),
  minConfidence: z.number().min(0).max(1).optional(),
  /** Leave out inferred edges. */
  declaredOnly: z.boolean().optional(),

  /** Started at or after, and before. `2h` counts back from the run's last event. */
  since: z.string().optional(),
  until: z.string().optional(),

  goal: z.string().optional(),
  task: z.string().optional(),
  round: z.int().optional(),
  attempt: z.int().optional(),
  loop: z.int().optional(),
  /** Inside this container or delegating call. */
  inside: reference.optional(),

  tag: oneOrMore(z.string()).optional(),
  kind: oneOrMore(EventKind).optional(),
  tool: oneOrMore(z.string()).optional(),
  text: z.string().optional(),

  /** What a lease, approval or intent covered, or the effects of a scope. */
  authority: reference.optional(),
  /** What read or wrote a file, record or URL; or spent `budget:UNIT`. */
  resource: z.string().optional(),
  /** What a person or agent proposed, approved, did, or was affected by. */
  subject: z.string().optional(),
  /** What would be missing or different without this event. */
  without: reference.optional(),
});
export type SliceQuery = z.infer<typeof SliceQuery>;

export const Verdict = z.enum([
  /** It lost an input that nothing else supplied. */
  "would-not-occur",
  /** It lost its only approval, lease or intent. */
  "would-be-unauthorized",
  /** It lost one of its grounds, or depends on a step that did. */
  "might-differ",
  /** Each value that it took also stood somewhere that remains. */
  "has-alternative",
  /** No path of any kind leads to it. */
  "no-recorded-dependency",
  /** It is joined only through what a model saw or an unauthorized effect, or a gap could hide a dependency. */
  "unknown",
]);
export type Verdict = z.infer<typeof Verdict>;

export const Slice = z.object({
  /** As asked, with events named by id. */
  query: SliceQuery,
  /** `context` events were not selected, but qualify those that were: authority, earlier attempts, failures. */
  events: z.array(RunEvent.extend({ membership: z.enum(["target", "selected", "context"]) })),
  edges: z.array(RunEdge),
  /** For `without`: a verdict on each other step that the rest of the query selects, by id. */
  counterfactual: z.object({ note: z.string(), verdicts: z.record(z.string(), Verdict) }).optional(),
  /** How many steps the whole run has. */
  runSteps: z.int(),
  gaps: z.array(Gap),
});
export type Slice = z.infer<typeof Slice>;

export const SliceFormat = z.enum(["graphml", "gexf", "mermaid"]);
export type SliceFormat = z.infer<typeof SliceFormat>;
