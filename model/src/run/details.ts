// What an event can declare about itself, in groups. Each field travels as one attribute: see `detailAttribute`.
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
  run: group({ status: RunStatus, rerunOf: text, version: text }),
  attempt: group({ number: z.int() }),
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
  validation: group({ verdict: z.enum(["pass", "fail", "inconclusive"]), checked: resources }),
  claim: group({ type: z.enum(["belief", "hypothesis", "success"]), confidence: share }),
  memory: group({ operation: z.enum(["read", "write"]), key: text, source: text, scope: text, writtenAt: moment }),
  intent: group({
    version: z.int(),
    contract: Contract,
    revisedBy: z.enum(["human", "agent"]),
    reason: text,
    approvedBy: text,
  }),
  plan: group({
    version: z.int(),
    steps: names,
    revisedBy: z.enum(["human", "agent"]),
    reason: text,
    approvedBy: text,
  }),
  lease: group({ id: text, action: z.enum(["grant", "renew", "revoke"]), scopes: names, expiresAt: moment, by: text }),
  approval: group({
    /** Silence and timeouts approve nothing. */
    decision: z.enum(["approved", "rejected", "timeout"]),
    by: text,
    /** What it permits. By default, the event's name. */
    scopes: names,
    attentionSeconds: z.number(),
  }),
  wait: group({ for: z.enum(["event", "time", "human"]), until: moment }),
  world: group({ source: text, occurredAt: moment }),
  checkpoint: group({ id: text, saved: names, trusted: z.boolean() }),
  resume: group({ checkpoint: text, reobserved: names, revalidated: names }),
  handoff: group({ to: text, passed: names }),
  recovery: group({
    type: z.enum(["retry", "replan", "rollback", "compensate", "repair"]),
    result: z.enum(["succeeded", "partial", "failed"]),
  }),
  outcome: group({ verdict: z.enum(["good", "bad", "neutral"]), score: z.number() }),
  budget: group({ limit: amounts, before: amounts, after: amounts }),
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
