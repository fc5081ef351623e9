// Branches and recoveries: work off the straight path, whose body says how it went.
import type { Branch, Recovery } from "../api.ts";
import { linksTo } from "../causes.ts";
import { guard } from "../guard.ts";
import type { OpenStep, StepSpec } from "../open-step.ts";
import type { BranchOptions, RecoveryOptions } from "../options.ts";
import type { Pipeline } from "../pipeline.ts";
import { record } from "../record.ts";
import { named } from "./values.ts";

export function branch<T>(pipeline: Pipeline, options: string | BranchOptions, body: (branch: Branch) => T): T {
  let opened: OpenStep | undefined;
  const describe = (): StepSpec => {
    const { name, from, ...common } = named(options);
    const onStart = (step: OpenStep): void => {
      opened = step;
    };
    return { kind: "branch", name, links: linksTo(from, "lineage", "branches-from"), common, onStart };
  };
  const abandon = (): void => guard("a branch", () => opened?.set({ details: { branch: { abandoned: true } } }));
  return record(pipeline, describe, (step) => body(Object.assign(step, { abandon })));
}

const RELATIONS = {
  retry: "retry-of",
  replan: "replan-from",
  rollback: "rolls-back",
  compensate: "compensates",
  repair: "repairs",
} as const;

type Result = Parameters<Recovery["setResult"]>[0];

export function recover<T>(pipeline: Pipeline, options: RecoveryOptions, body: (recovery: Recovery) => T): T {
  let stated: Result | undefined;
  const describe = (): StepSpec => {
    const { type, of, name = type, ...common } = options;
    return {
      kind: "recovery",
      name,
      details: { recovery: { type } },
      links: linksTo(of, "lineage", RELATIONS[type]),
      common,
      onResult: (step) => step.set({ details: { recovery: { result: stated ?? "succeeded" } } }),
      onError: (step) => step.set({ details: { recovery: { result: "failed" } } }),
    };
  };
  const setResult = (result: Result): void => {
    stated = result;
  };
  return record(pipeline, describe, (step) => body(Object.assign(step, { setResult })));
}
