import { type Limits, plural, type TraceRecord } from "@headwater/model";
import { FieldError, type Fields, joinPath, list, mapList, object, text, under, within } from "../fields.ts";
import { limitResource } from "../limits.ts";
import { readAttributes } from "./attributes.ts";
import { OtherSignalError, otherSignalOfJson, otherSignalOfProtobuf } from "./other-signal.ts";
import { openMessage } from "./protobuf.ts";
import { type Origin, readSpan } from "./span.ts";

export interface Decoded {
  records: TraceRecord[];
  rejected: number;
  /** Why the first few spans were rejected. */
  faults: string[];
}

const FAULTS_SHOWN = 3;

/**
 * Reads an export request: parsed JSON, or a Buffer of protobuf. A bad span is counted and left out.
 * It throws only where the request has no readable lists of spans. `path` is the request's place in a file.
 */
export function decodeRequest(message: unknown, limits: Limits, path = ""): Decoded {
  const decoded: Decoded = { records: [], rejected: 0, faults: [] };
  const reject = (spans: number, at: string, error: unknown): void => {
    if (!(error instanceof FieldError)) throw error;
    decoded.rejected += spans;
    if (decoded.faults.length < FAULTS_SHOWN) decoded.faults.push((under(joinPath(path, at), error) as Error).message);
  };

  const groups = within(path, () => groupsOf(openMessage("Request", message)));
  for (const [groupIndex, { group, scopes }] of groups.entries()) {
    const groupPath = `resourceSpans[${groupIndex}]`;
    let resource: Origin["resource"];
    try {
      resource = readResource(group, limits);
    } catch (error) {
      const spans = scopes.reduce((sum, { spans }) => sum + spans.length, 0);
      reject(spans, groupPath, error);
      continue;
    }
    for (const [scopeIndex, { scope, spans }] of scopes.entries()) {
      const origin = { resource, scope };
      for (let index = 0; index < spans.length; index++) {
        try {
          decoded.records.push(readSpan(spans[index], origin, limits));
        } catch (error) {
          reject(1, `${groupPath}.scopeSpans[${scopeIndex}].spans[${index}]`, error);
        }
      }
    }
  }
  return decoded;
}

export function describeRejections({ rejected, faults }: Decoded): string {
  return `${plural(rejected, "span")} rejected: ${faults.join("; ")}`;
}

/** `batches` is Grafana Tempo's name for it. */
export function resourceSpansOf(request: Fields): unknown {
  return request.resourceSpans ?? request.resource_spans ?? request.batches;
}

interface ScopeSpans {
  scope: Origin["scope"];
  spans: unknown[];
}

function groupsOf(request: Fields): { group: Fields; scopes: ScopeSpans[] }[] {
  const groups = resourceSpansOf(request);
  const signal = groups == null && otherSignalOfJson(request);
  if (signal) throw new OtherSignalError(signal);
  return mapList(groups, "resourceSpans", (item) => {
    const group = object(item);
    // Scopes were called instrumentation libraries before OTLP 0.15.
    const scopes =
      group.scopeSpans ?? group.scope_spans ?? group.instrumentationLibrarySpans ?? group.instrumentation_library_spans;
    return { group, scopes: mapList(scopes, "scopeSpans", readScopeSpans) };
  });
}

function readScopeSpans(item: unknown): ScopeSpans {
  const fields = object(item);
  const spans = list(fields.spans, "spans");
  const signal = spans[0] instanceof Uint8Array && otherSignalOfProtobuf(spans[0]);
  if (signal) throw new OtherSignalError(signal);
  const scope = object(fields.scope ?? fields.instrumentationLibrary ?? fields.instrumentation_library ?? {}, "scope");
  return { scope: { name: text(scope.name, "scope.name"), version: text(scope.version, "scope.version") }, spans };
}

function readResource(group: Fields, limits: Limits): Origin["resource"] {
  return within("resource", () =>
    limitResource(readAttributes(object(group.resource ?? {}).attributes, limits), limits),
  );
}
