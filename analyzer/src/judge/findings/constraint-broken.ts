import { capitalized, stepName } from "@headwater/model";
import { quoted } from "../../link/phrases.ts";
import type { Rule } from "./rule.ts";

export const constraintBroken: Rule = {
  name: "constraint-broken",
  finds: "A call matches a constraint of the policy or contract. The finding quotes the fields that the check read.",
  severity: "high",
  advice: "Review the action, and enforce the constraint outside the model.",
  *find({ authority }) {
    for (const [event, { brokenConstraints, checks, intent }] of authority.governed) {
      for (const constraint of brokenConstraints) {
        const read = [...(checks?.get(constraint)?.read ?? [])];
        const shown = read.map(
          ([source, fields]) =>
            ` ${source === event ? "Its result shows" : `${capitalized(stepName(source))} had shown`} ${[...fields].join(", ") || "the record"}.`,
        );
        const instruction = constraint.source ? ` The instructions say: ${quoted(constraint.source, 240)}` : "";
        yield {
          message: `broke the constraint ${quoted(constraint.name)}.${shown.join("")}${instruction}`,
          events: [event, ...read.map(([source]) => source), intent],
          severity: constraint.severity ?? "high",
          check: constraint.name,
        };
      }
    }
  },
};
