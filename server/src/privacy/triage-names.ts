import type { Store } from "@headwater/store";
import { readRules } from "./rules.ts";

/** The name of whoever triaged an incident belongs to no run, so only a hold on the whole project keeps it. */
export async function forgetTriageNames(store: Store, isDoomed: (name: string, at: bigint) => boolean): Promise<void> {
  const { holds } = await readRules(store);
  if (holds.every(({ traceIds }) => traceIds)) await store.triage.forgetNames(isDoomed);
}
