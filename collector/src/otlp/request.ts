import { type Limits, plural, type TraceRecord } from "@headwater/model";
import { checkCount, mostFields, mostRecords } from "../crowding.ts";
import { FieldError, type Fields, joinPath, list, mapList, object, text, under, within } from "../fields.ts";
import { limitResource } from "../limits.ts";
import { readAttributes } from "./attributes.ts";
import { readLog } from "./log.ts";
import { countFields, openMessage } from "./protobuf.ts";
import { groupsOfJson, type Signal, signalOfProtobuf, signalsOfJson, wrongSignal } from "./signal.ts";
import { type Origin, readSpan } from "./span.ts";

export interface Decoded {
  signal: Signal;
  records: TraceRecord[];
  /** How many items were left out, the strays among them. */
  rejected: number;
  /** Sound log records that belong to no run. */
  strays: number;
  /** Why the first few bad items were rejected. */
  faults: string[];
}

const FAULTS_SHOWN = 3;

/** The JSON keys of each level come with the usual one first. Scopes were instrumentation libraries before OTLP 0.15. */
export const SHAPES = {
  traces: {
    noun: "span",
    type: "Span",
    read: readSpan,
    groups: "resourceSpans",
    scopes: ["scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans"],
    items: ["spans"],
  },
  logs: {
    noun: "log record",
    type: "LogRecord",
    read: readLog,
    groups: "resourceLogs",
    scopes: ["scopeLogs", "scope_logs", "instrumentationLibraryLogs", "instrumentation_library_logs"],
    items: ["logRecords", "log_records"],
  },
} as const;

/**
 * Reads an export request: parsed JSON, or a Buffer of protobuf. A bad item is counted and left out.
 * It throws only where the request has no readable lists of items. `path` is the request's place in a file.
 */
export function decodeRequest(signal: Signal, message: unknown, limits: Limits, path = ""): Decoded {
  const shape = SHAPES[signal];
  const decoded: Decoded = { signal, records: [], rejected: 0, strays: 0, faults: [] };
  const reject = (items: number, at: string, error: unknown): void => {
    if (!(error instanceof FieldError)) throw error;
    decoded.rejected += items;
    if (decoded.faults.length < FAULTS_SHOWN) decoded.faults.push((under(joinPath(path, at), error) as Error).message);
  };

  const groups = within(path, () => groupsOf(signal, message, limits));
  const itemCount = groups.reduce((sum, { scopes }) => sum + countItems(scopes), 0);
  checkCount(itemCount, mostRecords(limits), shape.noun);
  for (const [groupIndex, { group, scopes }] of groups.entries()) {
    const groupPath = `${shape.groups}[${groupIndex}]`;
    let resource: Origin["resource"];
    try {
      resource = readResource(group, limits);
    } catch (error) {
      reject(countItems(scopes), groupPath, error);
      continue;
    }
    for (const [scopeIndex, { scope, items }] of scopes.entries()) {
      const origin = { resource, scope };
      for (let index = 0; index < items.length; index++) {
        try {
          const record = shape.read(items[index], origin, limits);
          if (record) decoded.records.push(record);
          else decoded.strays++;
        } catch (error) {
          reject(1, `${groupPath}.${shape.scopes[0]}[${scopeIndex}].${shape.items[0]}[${index}]`, error);
        }
      }
    }
  }
  return { ...decoded, rejected: decoded.rejected + decoded.strays };
}

export function describeRejections({ signal, rejected, strays, faults }: Decoded): string {
  const ofNoRun = `${plural(strays, "has", "have")} no trace id, run or session id, or event name, and so no run to join`;
  return `${plural(rejected, SHAPES[signal].noun)} rejected: ${[...faults, ...(strays > 0 ? [ofNoRun] : [])].join("; ")}`;
}

interface Scoped {
  scope: Origin["scope"];
  items: unknown[];
}

function countItems(scopes: Scoped[]): number {
  return scopes.reduce((sum, { items }) => sum + items.length, 0);
}

function groupsOf(signal: Signal, message: unknown, limits: Limits): { group: Fields; scopes: Scoped[] }[] {
  const shape = SHAPES[signal];
  const isProtobuf = message instanceof Uint8Array;
  const groups = isProtobuf ? protobufGroups(signal, message, limits) : jsonGroups(signal, object(message));
  checkCount(list(groups, shape.groups).length, mostRecords(limits), "resource");
  const pick = (fields: Fields, keys: readonly string[]): unknown => keys.map((key) => fields[key]).find(isGiven);

  const readScoped = (value: unknown): Scoped => {
    const fields = object(value);
    const items = list(isProtobuf ? fields.items : pick(fields, shape.items), shape.items[0]);
    const scope = object(pick(fields, ["scope", "instrumentationLibrary", "instrumentation_library"]) ?? {}, "scope");
    return { scope: { name: text(scope.name, "scope.name"), version: text(scope.version, "scope.version") }, items };
  };
  return mapList(groups, shape.groups, (value) => {
    const group = object(value);
    return {
      group,
      scopes: mapList(isProtobuf ? group.scopes : pick(group, shape.scopes), shape.scopes[0], readScoped),
    };
  });
}

function isGiven(value: unknown): boolean {
  return value != null;
}

function jsonGroups(signal: Signal, request: Fields): unknown {
  const signals = signalsOfJson(request);
  if (signals.length > 0 && !signals.includes(signal)) throw wrongSignal(signals[0], signal);
  return groupsOfJson(request, signal);
}

function protobufGroups(signal: Signal, request: Uint8Array, limits: Limits): unknown {
  const most = mostFields(limits);
  // A field takes a byte at least, so most requests need no count.
  if (request.length > most) checkCount(countFields(request, SHAPES[signal].type, most), most, "field");
  const found = signalOfProtobuf(request) ?? signal;
  if (found !== signal) throw wrongSignal(found, signal);
  return openMessage("Request", request).groups;
}

function readResource(group: Fields, limits: Limits): Origin["resource"] {
  return within("resource", () =>
    limitResource(readAttributes(object(group.resource ?? {}).attributes, limits), limits),
  );
}
