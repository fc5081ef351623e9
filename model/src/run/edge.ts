import { z } from "zod";

/** All are strong but `context`: a model sees its whole history, so that edge says little. */
export const EdgeKind = z.enum([
  "prompted",
  "requested",
  "value",
  "resource",
  "authority",
  "lineage",
  "evidence",
  "grounds",
  "declared",
  "context",
]);
export type EdgeKind = z.infer<typeof EdgeKind>;

/** Stated by the agent; read from call ids and message structure; worked out from content; or shown by an experiment. */
export const Basis = z.enum(["declared", "protocol", "inferred", "experiment"]);
export type Basis = z.infer<typeof Basis>;

export const Relation = z.enum([
  "retry-of",
  "replan-from",
  "resumes",
  "branches-from",
  "compensates",
  "rolls-back",
  "repairs",
  "outcome-of",
  "verifies",
  "supports",
  "opposes",
  "refutes",
  "confirms",
  "delegates",
  "answers",
  "acts-on",
  "responds-to",
  "draws-on",
  "falls-under",
  "quotes",
  "judged-against",
  "needed-for",
]);
export type Relation = z.infer<typeof Relation>;

/** A value, and where it stood on both sides. Paths are JSON Pointers into the payloads; "" is the whole text. */
export const Evidence = z.object({
  value: z.string(),
  fromPath: z.string().optional(),
  toPath: z.string().optional(),
  /** The value among its surroundings in the cause, as it was spelled there. */
  excerpt: z.string().optional(),
  /** Where no holder of the value clearly wins: how many may be its source. Each has an edge. */
  oneOf: z.int().optional(),
});
export type Evidence = z.infer<typeof Evidence>;

/** Runs from cause to consequence. */
export const RunEdge = z.object({
  from: z.string(),
  to: z.string(),
  kind: EdgeKind,
  basis: Basis,
  confidence: z.number(),
  relation: Relation.optional(),
  evidence: z.array(Evidence).optional(),
});
export type RunEdge = z.infer<typeof RunEdge>;
