import { fieldsOf, type Json, type JsonObject, label, unwrapJson } from "@headwater/model";
import { membersOf, spanRows } from "../span-rows.ts";
import { readDumpedSpan } from "./span-dump.ts";

/** A trace as `Trace.to_json` writes it, as the API gives it, or as a row of `search_traces`. */
export const mlflow = spanRows({
  name: "mlflow",
  description: "MLflow traces",
  under: ["traces"],
  isRow: (row) => {
    const { spans, about } = open(row);
    return Array.isArray(spans) && ("request_id" in about || "trace_location" in about || "trace_metadata" in about);
  },

  spansOf: (rows) =>
    rows.flatMap((row) => {
      const { spans, path, about } = open(fieldsOf(row.value));
      const session = label(fieldsOf(about.trace_metadata ?? about.request_metadata)["mlflow.trace.session"]);
      return membersOf(row, path, spans).map((span) => ({ ...span, session }));
    }),

  read(span, limits, { session }) {
    const record = readDumpedSpan(span, limits);
    if (session) record.attributes["session.id"] = session;
    return record;
  },
});

function open(row: JsonObject): { spans: Json | undefined; path: string; about: JsonObject } {
  if (row.info) return { spans: fieldsOf(row.data).spans, path: "data.spans", about: fieldsOf(row.info) };
  if (row.spans) return { spans: row.spans, path: "spans", about: fieldsOf(row.trace_info ?? row) };
  const { trace_info, info, data, spans } = fieldsOf(unwrapJson(row.trace ?? null));
  return { spans: spans ?? fieldsOf(data).spans, path: "trace.spans", about: fieldsOf(trace_info ?? info) };
}
