import { type DriftVector, listed } from "@headwater/model";
import type { Rule } from "./rule.ts";

const PART_NAMES: Record<keyof DriftVector, string> = {
  goal: "off-goal work",
  nonGoal: "non-goals",
  constraint: "constraints",
  authority: "authority",
  humanDecision: "human decisions",
  subjects: "subjects",
};

export const drift: Rule = {
  name: "drift",
  finds: "The run's drift from its contract passed the threshold. Low if only the estimate of off-goal work did.",
  severity: "medium",
  advice:
    "Have a person compare what the agent is doing with what it was asked for, and confirm or correct the intent.",
  *find({ drift, withId }) {
    const point = drift.firstOverThreshold();
    if (!point) return;
    const parts = Object.entries(PART_NAMES).flatMap(([part, name]) => {
      const share = point[part as keyof DriftVector];
      return share ? `${name} ${share}${part === "goal" && drift.goalIsEstimate() ? ", an estimate" : ""}` : [];
    });
    yield {
      message: `took the drift to ${point.norm}, over the threshold of ${drift.threshold} (${listed(parts, 6)}).`,
      events: [withId(point.event)],
      // A breach has a finding of its own.
      ...(!point.goal && !point.nonGoal && !point.subjects && { severity: "low" }),
      ...(parts.length === 1 && point.goal && drift.goalIsEstimate() && { basis: "inferred", severity: "low" }),
    };
  },
};
