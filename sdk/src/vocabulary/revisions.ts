// Intents and plans: the steps that are numbered through the whole run.
import { link } from "../causes.ts";
import type { Contract } from "../contract.ts";
import type { StepSpec } from "../open-step.ts";
import type { Revision } from "../options.ts";
import { currentStep } from "../record.ts";

export function intent(contract: Contract, revision: Revision = {}): StepSpec {
  const details = { intent: { contract, ...nextVersion("intent", revision) } };
  return { kind: "intent", name: "intent", details, common: revision };
}

export function plan(steps: string[], revision: Revision = {}): StepSpec {
  const previous = currentStep()?.stream.latestPlan;
  return {
    kind: "plan",
    name: "plan",
    details: { plan: { steps, ...nextVersion("plan", revision) } },
    links: previous && [link(previous, "lineage", "replan-from")],
    common: revision,
    onStart: ({ stream, origin }) => {
      stream.latestPlan = origin;
    },
  };
}

function nextVersion(
  kind: "intent" | "plan",
  { by = "agent", reason, approvedBy }: Revision,
): { version: number; revisedBy: "human" | "agent"; reason?: string; approvedBy?: string } {
  const versions = currentStep()?.stream.versions;
  return { version: versions ? ++versions[kind] : 1, revisedBy: by, reason, approvedBy };
}
