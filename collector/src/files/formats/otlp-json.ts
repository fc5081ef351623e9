import { groupRuns, InputError, isObject, type Json } from "@headwater/model";
import { FieldError } from "../../fields.ts";
import { OtherSignalError, otherSignalOfJson } from "../../otlp/other-signal.ts";
import { decodeRequest, describeRejections, resourceSpansOf } from "../../otlp/request.ts";
import { itemsOf, labelled, lineLabel } from "../documents.ts";
import type { Format } from "../format.ts";

export const otlpJson: Format = {
  name: "otlp-json",
  description: "OTLP JSON (one export request, a list of them, or JSON Lines)",
  whole: false,

  matches: (documents) => itemsOf(documents).some(({ value }) => holdsSpans(value) || otherSignalOf(value)),

  read(documents, { limits, warn }) {
    // Why the file gave no span, should it come to that.
    let firstLoss: string | undefined;
    const lose = (message: string): void => {
      firstLoss ??= message;
      warn(message);
    };
    const records = itemsOf(documents).flatMap(({ value, line, path }) =>
      labelled(lineLabel(line), () => {
        if (holdsSpans(value)) {
          const decoded = decodeRequest(value, limits, path);
          if (decoded.rejected > 0) lose(lineLabel(line) + describeRejections(decoded));
          return decoded.records;
        }
        // An OpenTelemetry Collector may write every signal to one file, and writes `{}` for an empty request.
        const signal = otherSignalOf(value);
        if (signal) lose(lineLabel(line) + new OtherSignalError(signal).message);
        else if (!isObject(value) || Object.keys(value).length > 0) throw new FieldError(path, "has no resourceSpans");
        return [];
      }),
    );
    if (records.length === 0) throw new InputError(firstLoss ?? "the file holds no spans");
    return [...groupRuns(records).values()];
  },
};

function holdsSpans(value: Json): boolean {
  return isObject(value) && resourceSpansOf(value) !== undefined;
}

function otherSignalOf(value: Json): ReturnType<typeof otherSignalOfJson> {
  return isObject(value) ? otherSignalOfJson(value) : undefined;
}
