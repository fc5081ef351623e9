import { z } from "zod";
import { json } from "../records/record.ts";
import { RunEvent } from "./event.ts";
import { Run } from "./report.ts";

export const DiffStep = RunEvent.pick({
  id: true,
  step: true,
  kind: true,
  name: true,
  role: true,
  actor: true,
  status: true,
  effect: true,
  preview: true,
  resultPreview: true,
  error: true,
});
export type DiffStep = z.infer<typeof DiffStep>;

/** A step of A beside its counterpart in B, or a step that has none. */
export const DiffRow = z.object({
  a: DiffStep.nullable(),
  b: DiffStep.nullable(),
  change: z.enum([
    "same",
    /** Only free text differs. Its meaning is not compared. */
    "reworded",
    /** The other run made this very call at another point. */
    "moved",
    /** The arguments differ only in values that each run copied from the same place in an earlier result. */
    "inherited",
    /** The same call got another answer. */
    "result",
    /** The same tool was given other values. */
    "arguments",
    /** The other run did not do this. */
    "unmatched",
    /** A message or model call with no counterpart. */
    "extra-talk",
  ]),
  /** The first few that differ, by JSON Pointer. A side is absent if it did not pass that argument. */
  arguments: z.array(z.object({ path: z.string(), a: json.optional(), b: json.optional() })).optional(),
  /** With `inherited`: all that differ are ids of things that each run created for itself. */
  onlyNewIds: z.boolean().optional(),
  /** With `result`: the first few amounts that differ in what an effect reported. */
  amounts: z.array(z.object({ path: z.string(), a: json, b: json })).optional(),
});
export type DiffRow = z.infer<typeof DiffRow>;

/** `row` is an index into `rows`. */
const parting = z.object({ row: z.int(), message: z.string() }).nullable();

export const Diff = z.object({
  a: Run,
  b: Run,
  summary: z.string(),
  /** The first different choice: a call that only one run made, or made with other values. */
  firstDivergence: parting,
  /** The first effect that went through in one run only, or with other values, wherever those came from. */
  firstEffectDivergence: parting,
  /** The first call that both made alike, and that was answered differently. */
  firstResultDivergence: parting,
  /** Every step of both runs, once and in order. */
  rows: z.array(DiffRow),
  /** What limits this comparison. */
  caveats: z.array(z.string()),
});
export type Diff = z.infer<typeof Diff>;
