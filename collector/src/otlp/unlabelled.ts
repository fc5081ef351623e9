import { InputError, LimitError, type Limits, type TraceRecord } from "@headwater/model";
import { checkJsonFields, checkStorable } from "../crowding.ts";
import { decodeText } from "../decode-text.ts";
import { object } from "../fields.ts";
import { readJson } from "../json-syntax.ts";
import { decodeRequest, describeRejections } from "./request.ts";
import { NO_METRICS, signalOfProtobuf, signalsOfJson } from "./signal.ts";

/**
 * Reads an export request that comes with no word on its encoding or its signal, as from a Kafka topic.
 * `fault` says why some of its items were left out. It throws an `InputError` if none can be read.
 */
export function decodeUnlabelled(bytes: Buffer, limits: Limits): { records: TraceRecord[]; fault?: string } {
  if (bytes.length > limits.requestBytes)
    throw new LimitError(`It is over the limit of ${limits.requestBytes} bytes (--max-request-bytes).`);
  // No protobuf request starts with a brace, and no exporter puts anything before one.
  const json = bytes[0] === "{".charCodeAt(0) ? readObject(bytes, limits) : undefined;
  const signal = json ? signalsOfJson(json)[0] : (signalOfProtobuf(bytes) ?? "traces");
  if (signal === undefined) throw new InputError("It is JSON, but holds neither resourceSpans nor resourceLogs.");
  if (signal === "metrics") throw new InputError(NO_METRICS);
  const decoded = decodeRequest(signal, json ?? bytes, limits);
  checkStorable(decoded.records, limits);
  return {
    records: decoded.records,
    fault: decoded.rejected > decoded.strays ? describeRejections(decoded) : undefined,
  };
}

function readObject(bytes: Buffer, limits: Limits): ReturnType<typeof object> {
  const { text } = decodeText(bytes);
  checkJsonFields(text, limits);
  return object(readJson(text));
}
