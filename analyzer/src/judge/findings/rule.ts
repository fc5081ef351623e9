import type { Finding, Opinion } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import type { Drifting } from "../drift/drift.ts";

export interface Examined extends Run {
  drift: Drifting;
  /** How long ago the run's last record was received. Infinite for a file. */
  silenceMs: number;
  /** The judge's latest, with only the claims that the run bears out. */
  opinion?: Opinion;
}

/** What it leaves out is as its rule has it. */
export interface Occurrence extends Partial<Pick<Rule, "severity" | "basis" | "provisional" | "excusedBy">> {
  /** Completes a sentence that opens with the name of the first event, which is the one at fault. */
  message: string;
  /** The message stands by itself. */
  isSentence?: boolean;
  events: (Event | undefined)[];
  check?: Finding["check"];
  model?: Finding["model"];
  quotes?: Finding["quotes"];
}

export interface Rule extends Pick<Finding, "severity" | "advice"> {
  name: string;
  /** Its entry in the reference of findings. */
  finds: string;
  /** By default, what the agent declared or the policy says. */
  basis?: Finding["basis"];
  /** A later step or record could still undo it. */
  provisional?: boolean;
  /** What, if it is out of sight, may show that all was well. By default, a whole record. Hashing hides `wording`. */
  excusedBy?: "content" | "wording" | "nothing";
  find(run: Examined): Iterable<Occurrence>;
}

/** For what a rule about declared events finds in a run that declares none. */
export const INFERRED = { basis: "inferred", severity: "medium", excusedBy: "wording" } as const;
