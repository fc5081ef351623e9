import { createHash, createSecretKey } from "node:crypto";
import { createRedactor } from "@headwater/collector";
import type { TraceRecord } from "@headwater/model";
import { type RedactionFlags, redactionOf } from "../options/redaction.ts";

/** Gives what a server would store of a file's records, which is all that may be sent to a model or saved in a case. */
export async function localRedaction(
  flags: Pick<RedactionFlags, "redaction">,
): Promise<(records: TraceRecord[]) => TraceRecord[]> {
  const redaction = await redactionOf({ redaction: flags.redaction, storeReasoning: "off" });
  return (records) => {
    // The same run gives the same tokens, under a key that the endpoint cannot work out.
    const hash = records.reduce((hash, record) => hash.update(JSON.stringify(record)), createHash("sha256"));
    const redactor = createRedactor(createSecretKey(hash.digest()), redaction);
    return records.map((record) => redactor.record(record));
  };
}
