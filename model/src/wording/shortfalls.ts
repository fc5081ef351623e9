import type { Shortfall } from "../run/effect.ts";

/** What stands in place of "Done" and "succeeded". It is read from the call, so it is always inferred. */
export const SHORTFALLS: Record<Shortfall, { label: string; ending: string }> = {
  pending: { label: "Pending", ending: "seems to have been left pending" },
  "dry-run": { label: "Dry run", ending: "seems to have been only a dry run" },
  partial: { label: "Partly done", ending: "seems to have been only partly done" },
};
