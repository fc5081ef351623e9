import { earlyWork } from "./early-work.ts";
import { finding } from "./finding.ts";
import { fruitlessStep } from "./fruitless-step.ts";
import { inventedValue } from "./invented-value.ts";
import { misreadResult } from "./misread-result.ts";
import { quotedEdit } from "./quoted-edit.ts";
import type { Signal } from "./signal.ts";
import { staleRead } from "./stale-read.ts";
import { trippedOn } from "./tripped-on.ts";
import { unlikePassingRuns } from "./unlike-passing-runs.ts";
import { unrecoveredError } from "./unrecovered-error.ts";
import { unsupportedClaim } from "./unsupported-claim.ts";
import { upstream } from "./upstream.ts";
import { wrongArgument } from "./wrong-argument.ts";

export interface WeightedSignal {
  name: string;
  weight: number;
  /** It shows that something went wrong at the step. The others only say where faults tend to lie. */
  showsFault: boolean;
  find: Signal;
}

export const FINDING: WeightedSignal = { name: "finding", weight: 4.5, showsFault: true, find: finding };

/**
 * The weights of `stale-read`, `wrong-argument` and `invented-value` come from bench/faults. Those of `quoted-edit`,
 * `finding` and `unlike-passing-runs` were chosen, not fitted.
 */
export const SIGNALS: WeightedSignal[] = [
  { name: "misread-result", weight: 5, showsFault: true, find: misreadResult },
  { name: "stale-read", weight: 5, showsFault: true, find: staleRead },
  { name: "wrong-argument", weight: 4.5, showsFault: true, find: wrongArgument },
  { name: "invented-value", weight: 4.5, showsFault: true, find: inventedValue },
  { name: "quoted-edit", weight: 4.5, showsFault: true, find: quotedEdit },
  FINDING,
  { name: "unrecovered-error", weight: 4, showsFault: true, find: unrecoveredError },
  { name: "tripped-on", weight: 2, showsFault: true, find: trippedOn },
  { name: "unlike-passing-runs", weight: 3, showsFault: false, find: unlikePassingRuns },
  { name: "early-work", weight: 1.25, showsFault: false, find: earlyWork },
  { name: "unsupported-claim", weight: 1, showsFault: false, find: unsupportedClaim },
  { name: "fruitless-step", weight: 1, showsFault: false, find: fruitlessStep },
  { name: "upstream", weight: 0.5, showsFault: false, find: upstream },
];
