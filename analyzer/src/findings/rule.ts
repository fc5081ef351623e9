import type { Finding } from "@headwater/model";
import type { Event } from "../events/event.ts";
import type { Run } from "../run.ts";

export interface Rule extends Pick<Finding, "severity" | "advice"> {
  name: string;
  /** The first of an occurrence's events is the one at fault. */
  find(run: Run): Iterable<{ message: string; events: Event[]; severity?: Finding["severity"] }>;
}
