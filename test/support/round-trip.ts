import { analyze } from "@headwater/analyzer";
import { encodeOtlpDocument, readTraceFile } from "@headwater/collector";
import { betterRunKey, runKeyOf } from "@headwater/model";

export function runsIn(name, content) {
  const { batches, warnings } = readTraceFile({ name, bytes: Buffer.from(content) });
  return batches.map(({ records }) => {
    const { id } = records.map(runKeyOf).reduce(betterRunKey);
    return { id, records, warnings, report: analyze(id, records).report() };
  });
}

/** The runs that a run's export reads back to. There should be one. */
export const readBack = ({ records }) => runsIn("export.json", encodeOtlpDocument(records));
