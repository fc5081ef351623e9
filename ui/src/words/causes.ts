import type { Attribution } from "@headwater/model";

/** What the first suspect is called under each verdict. */
export const CAUSE_LABELS: Record<Attribution["verdict"], string> = {
  "named-cause": "Named cause",
  "likely-cause": "Likely cause",
  "no-clear-cause": "Suspect",
};
