// What an event can declare about itself, in groups. Each field travels as one attribute: see `detailAttribute`.
// The reference of attributes is made from the comments in DETAIL_GROUPS.
import { z } from "zod";
import { Contract } from "./contract.ts";

const text = z.string();
const names = z.array(z.string());
const share = z.number().min(0).max(1);
/** ISO 8601. */
const moment = z.iso.datetime({ offset: true });
/** Amounts by unit, such as `{ usd: 5, steps: 40 }`. */
const amounts = z.record(z.string(), z.number());

export const Resource = z.object({ id: z.string(), version: z.string().optional() });
export type Resource = z.infer<typeof Resource>;
const resources = z.array(Resource);

export const RunStatus = z.enum([
  "running",
  "waiting",
  "suspended",
  "blocked",
  "compensating",
  "handed-off",
  "completed",
  "partially-completed",
  "failed",
  "cancelled",
  "expired",
  "revoked",
  "lost",
  /** The run could not be analysed, or has no events left. */
  "unknown",
]);
export type RunStatus = z.infer<typeof RunStatus>;

export const Reversibility = z.enum(["reversible", "compensatable", "partial", "irreversible", "unknown"]);
export type Reversibility = z.infer<typeof Reversibility>;

const group = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial();

export const DETAIL_GROUPS = {
  /** Each process that works on a run sends a `run` span, and the latest gives the status. */
  run: group({ status: RunStatus, rerunOf: text, version: text }),
  attempt: group({ number: z.int() }),
  /** One span for each pass. */
  loop: group({
    class: z.enum([
      "bounded",
      "conditional",
      "event",
      "periodic",
      "persistence",
      "supervisory",
      "recovery",
      "reflexive",
      "human-gate",
    ]),
    iteration: z.int(),
    owner: text,
    budget: amounts,
    lease: text,
    exit: text,
  }),
  branch: group({ abandoned: z.boolean() }),
  /** On a tool call. */
  effect: group({
    /** `none` declares that a tool only reads, whatever its name suggests. */
    reversibility: Reversibility.or(z.literal("none")),
    target: text,
    subjects: names,
    /** The scope that a lease or the contract must grant. By default, the tool's name. */
    scope: text,
    idempotencyKey: text,
    /** The other side recognised the key and did nothing. */
    deduplicated: z.boolean(),
    sandbox: z.boolean(),
  }),
  /** `checked` lists resources at the versions that were seen. */
  validation: group({ verdict: z.enum(["pass", "fail", "inconclusive"]), checked: resources }),
  /** The statement is the input. The type `success` claims that the work is done. */
  claim: group({ type: z.enum(["belief", "hypothesis", "success"]), confidence: share }),
  /** A write's value is its input, and a read's is its output. `scope` is the task that the memory holds for. */
  memory: group({ operation: z.enum(["read", "write"]), key: text, source: text, scope: text, writtenAt: moment }),
  /** Each version carries the whole contract. */
  intent: group({
    version: z.int(),
    contract: Contract,
    revisedBy: z.enum(["human", "agent"]),
    reason: text,
    approvedBy: text,
  }),
  /** Its links are its premises. */
  plan: group({
    version: z.int(),
    steps: names,
    revisedBy: z.enum(["human", "agent"]),
    reason: text,
    approvedBy: text,
  }),
  /** Authority for a time. `id` ties a grant to its renewals. In a scope, `*` stands for any text. */
  lease: group({ id: text, action: z.enum(["grant", "renew", "revoke"]), scopes: names, expiresAt: moment, by: text }),
  /** The span runs from the request to the decision. It permits one call of each effect that it names. */
  approval: group({
    /** Silence and timeouts approve nothing. */
    decision: z.enum(["approved", "rejected", "timeout"]),
    by: text,
    /** What it permits. By default, the event's name. */
    scopes: names,
    attentionSeconds: z.number(),
  }),
  /** Its name is what is awaited. One that outlives its process has the status `waiting` until the next `resume`. */
  wait: group({ for: z.enum(["event", "time", "human"]), until: moment }),
  /** Something that happened outside. Its payload is the output, and `headwater.writes` names what it changed. */
  world: group({ source: text, occurredAt: moment }),
  /** `saved` names the parts: `intent`, `plan`, `leases`, `effects`, and any of your own. */
  checkpoint: group({ id: text, saved: names, trusted: z.boolean() }),
  /** The first step of a later `run` span. */
  resume: group({ checkpoint: text, reobserved: names, revalidated: names }),
  /** `passed` names parts, as a checkpoint's `saved` does. */
  handoff: group({ to: text, passed: names }),
  /** Its children are the work that it does. */
  recovery: group({
    type: z.enum(["retry", "replan", "rollback", "compensate", "repair"]),
    result: z.enum(["succeeded", "partial", "failed"]),
  }),
  /** It may come days later, from another process, with the run's id and no `run` span. */
  outcome: group({ verdict: z.enum(["good", "bad", "neutral"]), score: z.number() }),
  /** Amounts by unit, such as `{ "usd": 5 }`. `before` and `after` are what has been used. */
  budget: group({ limit: amounts, before: amounts, after: amounts }),
  /** Shares from 0 to 1. */
  progress: group({
    before: share,
    after: share,
    riskRemoved: share,
    optionsOpened: share,
    checklist: z.array(z.object({ item: text, done: z.boolean(), weight: z.number().optional() })),
  }),
};

export const Details = z.object(DETAIL_GROUPS).partial();
export type Details = z.infer<typeof Details>;
