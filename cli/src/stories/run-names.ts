import { existsSync } from "node:fs";
import { cutText, type NamedRun, runHandle, traceIdOf } from "@headwater/model";

/** A command takes the name of anything in this folder for a file's. */
export function runOperand(run: NamedRun): string {
  const handle = runHandle(run);
  return existsSync(handle) ? traceIdOf(run) : handle;
}

/** What to type for a run, and its id if that is something else. */
export function runLabel(run: NamedRun): string {
  const operand = runOperand(run);
  const start = cutText(run.id, 40);
  return operand === run.id
    ? operand
    : `${operand} (for the id ${JSON.stringify(start)}${start === run.id ? "" : "…"})`;
}
