import type { FailureClass } from "@headwater/model";

/** What each class of failure means, in words that stand alone. */
export const FAILURE_CLASSES: Record<Exclude<FailureClass, "unknown">, string> = {
  specification: "A request was wrong or misunderstood",
  permission: "Permission was lacking",
  "transient-tool": "A tool was unavailable for a time",
  "permanent-tool": "A tool rejected the call, or broke",
  resource: "Something needed was missing or ran out",
  world: "Something that the run relied on changed",
  verification: "Work went unchecked, or failed a check",
  timeout: "Time ran out",
  "human-rejection": "A person said no",
  "misread-observation": "The agent misread a result",
  "invented-value": "The agent used a value with no source",
};
