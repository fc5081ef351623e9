import type { JsonObject, TraceRecord } from "@headwater/model";
import { statusCodeOf } from "./span-files.ts";

/** Takes a tag out, and gives its text. */
export function takeTag(tags: JsonObject, key: string): string {
  const value = tags[key];
  delete tags[key];
  return typeof value === "string" ? value : "";
}

/** Jaeger and Zipkin keep as tags what OTLP has fields for. */
export function takeOtelTags(tags: JsonObject): Pick<TraceRecord, "status" | "scope"> {
  const take = (key: string): string => takeTag(tags, `otel.${key}`);
  return {
    status: { code: statusCodeOf(take("status_code")), message: take("status_description") },
    scope: {
      name: take("scope.name") || take("library.name"),
      version: take("scope.version") || take("library.version"),
    },
  };
}

/** An id may be written without its leading zeros. */
export function padded(id: unknown, digits: number): unknown {
  return typeof id === "string" ? id.padStart(digits, "0") : id;
}
