import type { Finding } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import type { Drifting } from "../drift/drift.ts";

export interface Examined extends Run {
  drift: Drifting;
  /** How long ago the run's last record was received. Infinite for a file. */
  silenceMs: number;
}

/** It may differ from its rule in severity, basis and being provisional. */
export interface Occurrence extends Partial<Pick<Finding, "severity" | "basis" | "provisional">> {
  /** Completes a sentence that opens with the name of the first event, which is the one at fault. */
  message: string;
  /** The message stands by itself. */
  isSentence?: boolean;
  events: (Event | undefined)[];
}

export interface Rule extends Pick<Finding, "severity" | "advice"> {
  name: string;
  /** By default, what the agent declared or the policy says. */
  basis?: Finding["basis"];
  /** A later step or record could still undo it. */
  provisional?: boolean;
  /** What, if it is out of sight, may show that all was well. By default, a whole record. */
  excusedBy?: "content" | "nothing";
  find(run: Examined): Iterable<Occurrence>;
}
