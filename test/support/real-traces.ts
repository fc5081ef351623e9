// Public traces that the repository does not hold. CONTRIBUTING.md says what the folder has in it.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { TestContext } from "vitest";

export const AIRLINE = "chat/tau-airline.json";

/** A path in the folder that `REAL_TRACES` names. Without the variable, the test is skipped. */
export function realTraces({ skip }: Pick<TestContext, "skip">, name = ""): string {
  const folder = process.env.REAL_TRACES;
  if (!folder) return skip("REAL_TRACES names no folder of real traces");
  const path = resolve(folder, name);
  if (!existsSync(path)) throw new Error(`REAL_TRACES is set, but there is no ${path}.`);
  return path;
}
