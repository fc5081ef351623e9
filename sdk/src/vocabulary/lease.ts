import { randomUUID } from "node:crypto";
import { hrTimeToMilliseconds } from "@opentelemetry/core";
import type { Lease, Step } from "../api.ts";
import { guard } from "../guard.ts";
import type { StepSpec } from "../open-step.ts";
import type { LeaseOptions, LeaseTerm } from "../options.ts";
import type { Pipeline } from "../pipeline.ts";
import { isoTime } from "./values.ts";

export function lease(pipeline: Pipeline, options: LeaseOptions, note: (describe: () => StepSpec) => Step): Lease {
  const given = guard("a lease", () => ({ ...options })) ?? {};
  const id = given.id ?? randomUUID();

  const change = (action: LeaseOptions["action"], term: LeaseTerm = {}): Step =>
    note(() => {
      const { expiresAt, ttlMs, by } = term;
      const expiry = expiresAt ?? (ttlMs === undefined ? undefined : hrTimeToMilliseconds(pipeline.now()) + ttlMs);
      const details = { lease: { id, action, scopes: given.scopes, expiresAt: isoTime(expiry), by } };
      return { kind: "lease", name: given.id ?? "lease", details, common: term };
    });

  return Object.assign(change(given.action ?? "grant", given), {
    id,
    renew: (term: LeaseTerm) => change("renew", term),
    revoke: (term?: LeaseTerm) => change("revoke", term),
  });
}
