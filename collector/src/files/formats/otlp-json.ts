import { isObject, type Json, type JsonObject } from "@headwater/model";
import { FieldError, joinPath } from "../../fields.ts";
import { signalsOfJson } from "../../otlp/signal.ts";
import { type Item, itemsOf, labelled, lineLabel } from "../documents.ts";
import type { Format } from "../format.ts";
import { type FiledRequest, runsOfRequests } from "../otlp-requests.ts";

/** Tempo's API wraps a request in `trace`, and Jaeger's in `result`. */
const WRAPPERS = ["trace", "result"];

export const otlpJson: Format = {
  name: "otlp-json",
  description: "OTLP JSON (one export request, a list of them, JSON Lines, or a Tempo export)",
  whole: false,

  matches: (documents) => itemsOf(documents).some(({ value }) => isRequest(value) || wrapperOf(value) !== undefined),

  read(documents, context) {
    const requests = itemsOf(documents).flatMap((item) => labelled(lineLabel(item.line), () => requestsOf(item)));
    return runsOfRequests(requests, context);
  },
};

function requestsOf({ value, line, path }: Item): FiledRequest[] {
  if (isRequest(value)) {
    return signalsOfJson(value as JsonObject).map((signal) => ({
      signal,
      message: value,
      label: lineLabel(line),
      path,
    }));
  }
  const wrapper = wrapperOf(value);
  if (wrapper) return requestsOf({ value: (value as JsonObject)[wrapper], line, path: joinPath(path, wrapper) });
  // An OpenTelemetry Collector writes `{}` for an empty request.
  if (isObject(value) && Object.keys(value).length === 0) return [];
  throw new FieldError(path, "has no resourceSpans or resourceLogs");
}

function isRequest(value: Json): boolean {
  return isObject(value) && signalsOfJson(value).length > 0;
}

function wrapperOf(value: Json): string | undefined {
  return isObject(value) ? WRAPPERS.find((key) => isRequest(value[key])) : undefined;
}
