import { z } from "zod";
import { nanos, type TraceRecord } from "../records/record.ts";
import { SCORE_EVENT } from "../records/score-attributes.ts";

/** A log record or, from an SDK that sends only spans, a span under the step that it is about. */
export const isScore = ({ name, attributes }: Pick<TraceRecord, "name" | "attributes">): boolean =>
  name === SCORE_EVENT || attributes["event.name"] === SCORE_EVENT;

/** What a user, an evaluator or a later event said of a run, or of one step in it. */
export const Score = z.object({
  at: nanos,
  name: z.string(),
  event: z.string().optional(),
  /** From 0, the worst, to 1, or whether it was good. */
  score: z.union([z.number().min(0).max(1), z.boolean()]).optional(),
  /** On any other scale. */
  value: z.number().optional(),
  label: z.string().optional(),
  explanation: z.string().optional(),
  /** By its label, or by a `score` that is false or under 0.5. A `value` is never taken to be low. */
  isLow: z.boolean(),
  /** Who the server took the sender for, as the access log names them. Absent if it came by OTLP or in a file. */
  caller: z.string().optional(),
});
export type Score = z.infer<typeof Score>;

const words = (most: number) => z.string().trim().min(1).max(most);

export const NewScore = z
  .strictObject({
    name: words(200),
    /** A step's id, number or name. */
    event: z.union([z.string(), z.int()]).optional(),
    score: z
      .union([z.number().min(0).max(1), z.boolean()], "Give a boolean or a number from 0 to 1; `value` takes any scale")
      .optional(),
    value: Score.shape.value,
    label: words(200).optional(),
    explanation: words(10_000).optional(),
  })
  .refine(({ score, value, label }) => (score ?? value ?? label) !== undefined, "Give a score, a value or a label");
export type NewScore = z.infer<typeof NewScore>;
