import { groupRuns, InputError, type TraceRecord } from "@headwater/model";
import { newTally } from "../crowding.ts";
import { decodeRequest, describeRejections } from "../otlp/request.ts";
import type { AnySignal } from "../otlp/signal.ts";
import { labelled } from "./documents.ts";
import type { FileContext } from "./format.ts";

/** One export request in a file. */
export interface FiledRequest {
  signal: AnySignal;
  message: unknown;
  /** Opens a message about it, as in `line 3: `. */
  label: string;
  path?: string;
}

/** The runs in a file's requests. An OpenTelemetry Collector may write every signal to one file. */
export function runsOfRequests(requests: FiledRequest[], { limits, warn }: FileContext): TraceRecord[][] {
  // Why the file gave no record, should it come to that.
  let firstLoss: string | undefined;
  const lose = (message: string): void => {
    firstLoss ??= message;
    warn(message);
  };
  const tally = newTally(limits);
  const records = requests.flatMap(({ signal, message, label, path }) => {
    if (signal === "metrics") {
      lose("OTLP metrics were left out; only traces and logs are read");
      return [];
    }
    const decoded = labelled(label, () =>
      decodeRequest(signal, message, limits, { path, tally, takesAnnotations: true }),
    );
    if (decoded.rejected > 0) lose(label + describeRejections(decoded));
    return decoded.records;
  });
  if (records.length === 0) throw new InputError(firstLoss ?? "the file holds no spans or log records");
  return [...groupRuns(records).values()];
}
