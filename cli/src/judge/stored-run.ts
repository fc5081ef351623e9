import { constants } from "node:buffer";
import { readTraceFile } from "@headwater/collector";
import type { Limits } from "@headwater/model";
import { download } from "../client.ts";
import type { FileRun } from "../files/read-runs.ts";

/** A run's records, as the server exports them. */
export async function storedRun(url: string, id: string, limits: Limits): Promise<FileRun> {
  const bytes = Buffer.from(await download(url, `runs/${encodeURIComponent(id.toWellFormed())}/export/otlp`));
  const { batches } = readTraceFile({ name: id, bytes }, { ...limits, requestBytes: constants.MAX_STRING_LENGTH });
  return { id, records: batches.flatMap(({ records }) => records), files: [] };
}
