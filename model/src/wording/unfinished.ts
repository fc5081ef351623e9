// Apart from the schema, so that the web interface can use it without loading zod.
import type { RunStatus } from "../run/details.ts";

export function isUnfinished(status: RunStatus): boolean {
  return ["running", "waiting", "suspended", "blocked", "compensating"].includes(status);
}
