import { failedCheck } from "./failed-check.ts";
import { inventedValue } from "./invented-value.ts";
import { misreadResult } from "./misread-result.ts";
import type { Signal } from "./signal.ts";
import { unrecoveredError } from "./unrecovered-error.ts";
import { upstream } from "./upstream.ts";

export const SIGNALS: { name: string; weight: number; find: Signal }[] = [
  { name: "misread-result", weight: 4, find: misreadResult },
  { name: "invented-value", weight: 3, find: inventedValue },
  { name: "unrecovered-error", weight: 2.5, find: unrecoveredError },
  { name: "failed-check", weight: 1.5, find: failedCheck },
  { name: "upstream", weight: 0.5, find: upstream },
];
