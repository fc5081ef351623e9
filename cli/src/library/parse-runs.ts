import { DEFAULT_LIMITS, InputError } from "@headwater/model";
import { batchesIn, runsOf } from "../files/read-runs.ts";
import type { RecordedRun } from "./analysis.ts";

const NAME = "messages";

/** The runs in a list of messages, or in anything else that a trace file may hold: its values, its text or its bytes. */
export function parseRuns(
  content: object | string,
  { onWarning = () => {} }: { onWarning?: (message: string) => void } = {},
): RecordedRun[] {
  const bytes =
    content instanceof Uint8Array ? content : Buffer.from(typeof content === "string" ? content : jsonOf(content));
  return runsOf(NAME, batchesIn({ name: NAME, bytes }, DEFAULT_LIMITS, onWarning));
}

function jsonOf(content: object): string {
  try {
    return JSON.stringify(content) ?? "";
  } catch (error) {
    throw new InputError(`${NAME}: they cannot be written as JSON. ${(error as Error).message}`);
  }
}
