import { z } from "zod";
import { FoundStep } from "./search.ts";

/** One step back, out of a run and into the run that wrote what it read. The runs' clocks link them, so it is inferred. */
export const Hop = z.object({
  text: z.string(),
  resource: z.string(),
  /** A value that the reader took, and that the writer is seen to have written. */
  value: z.string().optional(),
  /** The step that read it, and that step's run. */
  reader: z.object({ run: z.string(), event: z.string() }),
  writer: FoundStep,
  /** The step of the writer's run from which the writer had it. */
  origin: z.string().optional(),
});
export type Hop = z.infer<typeof Hop>;

/** The nearest first. Only a server, which holds other runs, gives it. */
export const ACROSS_RUNS = { acrossRuns: z.array(Hop).optional() };
