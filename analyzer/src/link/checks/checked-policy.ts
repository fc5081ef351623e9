import { Policy } from "@headwater/model";
import { mistakeIn } from "./condition.ts";

/** A policy whose checks parse, and are of the right types. */
export const CheckedPolicy = Policy.superRefine((policy, context) => {
  for (const part of ["constraints", "nonGoals", "humanDecisions"] as const) {
    policy[part]?.forEach((rule, at) => {
      const message = typeof rule !== "string" && rule.when.if !== undefined && mistakeIn(rule.when.if);
      if (message) context.addIssue({ code: "custom", path: [part, at, "when", "if"], message });
    });
  }
});
