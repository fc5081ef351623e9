import { randomUUID } from "node:crypto";
import type { Origin } from "./causes.ts";
import type { Amounts } from "./options.ts";

/** One process's share of one run, and what its steps carry forward. */
export interface Stream {
  id: string;
  runId: string | undefined;
  sequence: number;
  versions: Origin["versions"];
  latestPlan?: Origin;
  budget?: Amounts;
  spent?: Amounts;
  /** Unknown after a resume, until the agent says. */
  completion?: number;
}

export function newStream(known?: Partial<Stream>): Stream {
  return { id: randomUUID(), runId: undefined, sequence: 0, versions: { intent: 0, plan: 0 }, ...known };
}
