import type { KafkaRecord } from "../../api.ts";
import { guard } from "../../guard.ts";
import type { JsonSpan } from "../shorten.ts";
import { encodeWithin } from "./encode-within.ts";
import { type Bytes, exportRequest, resourceField, scopeField } from "./protobuf.ts";

/** More than a record's key and framing take, with the lengths in its envelope and the header of a batch. */
const OVERHEAD_BYTES = 200;

interface JsonRequest {
  resourceSpans: { resource?: object; scopeSpans?: { scope?: object; spans?: JsonSpan[] }[] }[];
}

/** Spans of one trace, under one resource and scope. */
interface Group {
  resource: Bytes;
  scope: Bytes;
  spans: Bytes;
}

/**
 * Gives an OTLP/JSON request as lists of records, each record of one trace. A whole list is within `maxBytes`, since
 * a broker's limit holds for all that one call brings to a partition. `onLost` is told of each span that is left out.
 */
export function* recordLists(body: Uint8Array, maxBytes: number, onLost: () => void): Generator<KafkaRecord[]> {
  const byTrace = new Map<string, Group[]>();
  let used = 0;
  for (const { resource, scope, span } of spansOf(JSON.parse(new TextDecoder().decode(body)))) {
    const envelope = resource.length + scope.length + OVERHEAD_BYTES;
    const bytes = guard("a span", () => encodeWithin(span, maxBytes - envelope));
    if (bytes === undefined) {
      onLost();
      continue;
    }
    if (used + envelope + bytes.length > maxBytes) {
      yield recordsOf(byTrace);
      byTrace.clear();
      used = 0;
    }
    const groups = byTrace.get(span.traceId) ?? [];
    byTrace.set(span.traceId, groups);
    const group = groups.find((one) => one.resource === resource && one.scope === scope);
    if (group) group.spans += bytes;
    else groups.push({ resource, scope, spans: bytes });
    used += bytes.length + (group ? 0 : envelope);
  }
  if (used > 0) yield recordsOf(byTrace);
}

function* spansOf({ resourceSpans }: JsonRequest): Generator<{ resource: Bytes; scope: Bytes; span: JsonSpan }> {
  for (const group of resourceSpans) {
    const resource = resourceField(group.resource ?? {});
    for (const scoped of group.scopeSpans ?? []) {
      const scope = scopeField(scoped.scope ?? {});
      for (const span of scoped.spans ?? []) yield { resource, scope, span };
    }
  }
}

function recordsOf(byTrace: Map<string, Group[]>): KafkaRecord[] {
  return [...byTrace].map(([traceId, groups]) => ({
    key: Buffer.from(`${traceId}`),
    value: Buffer.from(
      groups.map(({ resource, scope, spans }) => exportRequest(resource, scope, spans)).join(""),
      "latin1",
    ),
  }));
}
