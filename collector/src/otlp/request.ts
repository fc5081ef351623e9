import {
  isAnnotation,
  isExperiment,
  isObject,
  isOpinion,
  type Limits,
  plural,
  type TraceRecord,
} from "@headwater/model";
import { type CountMore, newTally } from "../crowding.ts";
import { FieldError, type Fields, joinPath, list, mapList, object, text, under, within } from "../fields.ts";
import { limitResource } from "../limits.ts";
import { readAttributes } from "./attributes.ts";
import { readLog } from "./log.ts";
import { openMessage, tallyRequest } from "./protobuf.ts";
import { GROUP_KEYS, type Signal, signalOfProtobuf, signalsOfJson, wrongSignal } from "./signal.ts";
import { readSpan, type Sender } from "./span.ts";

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
const NO_EXPERIMENTS = "is the result of an experiment, which only the server that ran it can store";
const NO_ANNOTATIONS = "is an annotation or an opinion, which only an admin can make, through the API or an import";

/** The JSON keys of each level come with the usual one first. Scopes were instrumentation libraries before OTLP 0.15. */
export const SHAPES = {
  traces: {
    noun: "span",
    type: "Span",
    read: readSpan,
    scopes: ["scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans"],
    items: ["spans"],
  },
  logs: {
    noun: "log record",
    type: "LogRecord",
    read: readLog,
    scopes: ["scopeLogs", "scope_logs", "instrumentationLibraryLogs", "instrumentation_library_logs"],
    items: ["logRecords", "log_records"],
  },
} as const;

/**
 * Reads an export request: parsed JSON, or a Buffer of protobuf. A bad item is counted and left out.
 * It throws only where the request has no readable lists of items, or holds too much.
 * In a file, `path` is the request's place, and `tally` counts for all its requests.
 * An annotation overrules what a run says of itself, so it is left out unless `takesAnnotations`.
 */
export function decodeRequest(
  signal: Signal,
  message: unknown,
  limits: Limits,
  { path = "", tally = newTally(limits), takesAnnotations = false } = {},
): Decoded {
  const shape = SHAPES[signal];
  const decoded: Decoded = { signal, records: [], rejected: 0, strays: 0, faults: [] };
  const reject = (items: number, at: string, error: unknown): void => {
    if (!(error instanceof FieldError)) throw error;
    decoded.rejected += items;
    if (decoded.faults.length < FAULTS_SHOWN) decoded.faults.push((under(joinPath(path, at), error) as Error).message);
  };

  const groups = within(path, () =>
    message instanceof Uint8Array
      ? groupsOfProtobuf(signal, message, tally)
      : groupsOfJson(signal, object(message), tally),
  );
  for (const [groupIndex, { group, scopes }] of groups.entries()) {
    const groupPath = `${GROUP_KEYS[signal][0]}[${groupIndex}]`;
    let resource: Sender["resource"];
    try {
      resource = readResource(group, limits);
    } catch (error) {
      reject(scopes.flatMap(({ items }) => items).length, groupPath, error);
      continue;
    }
    for (const [scopeIndex, { scope, items }] of scopes.entries()) {
      const origin = { resource, scope };
      for (let index = 0; index < items.length; index++) {
        try {
          const record = shape.read(items[index], origin, limits);
          if (record && !takesAnnotations && (isAnnotation(record) || isOpinion(record)))
            throw new FieldError("", NO_ANNOTATIONS);
          if (record && !takesAnnotations && isExperiment(record)) throw new FieldError("", NO_EXPERIMENTS);
          if (record) decoded.records.push(sharingWith(decoded.records.at(-1), record));
          else decoded.strays++;
        } catch (error) {
          reject(1, `${groupPath}.${shape.scopes[0]}[${scopeIndex}].${shape.items[0]}[${index}]`, error);
        }
      }
    }
  }
  return { ...decoded, rejected: decoded.rejected + decoded.strays };
}

/** Neighbours mostly have these in common, and copies of their own would be a sixth of a long run's records. */
function sharingWith(before: TraceRecord | undefined, record: TraceRecord): TraceRecord {
  if (!before) return record;
  const { traceId, parentSpanId, status, events, links } = before;
  if (record.traceId === traceId) record.traceId = traceId;
  if (record.parentSpanId === parentSpanId) record.parentSpanId = parentSpanId;
  if (record.status.code === status.code && !record.status.message && !status.message) record.status = status;
  if (record.events.length + events.length === 0) record.events = events;
  if (record.links.length + links.length === 0) record.links = links;
  return record;
}

export function describeRejections({ signal, rejected, strays, faults }: Decoded): string {
  const ofNoRun = `${plural(strays, "has", "have")} no trace id, run or session id, or event name, and so no run to join`;
  return `${plural(rejected, SHAPES[signal].noun)} rejected: ${[...faults, ...(strays > 0 ? [ofNoRun] : [])].join("; ")}`;
}

interface Scoped {
  scope: Sender["scope"];
  items: unknown[];
}

interface Group {
  group: Fields;
  scopes: Scoped[];
}

function groupsOfProtobuf(signal: Signal, request: Uint8Array, tally: CountMore): Group[] {
  tallyRequest(request, SHAPES[signal].type, tally);
  const found = signalOfProtobuf(request) ?? signal;
  if (found !== signal) throw wrongSignal(found, signal);
  return (openMessage("Request", request).groups as Fields[]).map((group) => ({
    group,
    scopes: (group.scopes as Fields[]).map(({ scope, items }) => ({
      scope: readScope(scope),
      items: items as Buffer[],
    })),
  }));
}

function groupsOfJson(signal: Signal, request: Fields, tally: CountMore): Group[] {
  const signals = signalsOfJson(request);
  if (signals.length > 0 && !signals.includes(signal)) throw wrongSignal(signals[0], signal);
  const shape = SHAPES[signal];
  const readScoped = (value: unknown): Scoped => {
    const fields = object(value);
    const items = list(pick(fields, shape.items), shape.items[0]);
    tally("scopes", 1);
    tally("records", items.length);
    for (const { events, links } of items.filter(isObject)) {
      for (const parts of [events, links]) if (Array.isArray(parts)) tally("span events and links", parts.length);
    }
    return { scope: readScope(pick(fields, ["scope", "instrumentationLibrary", "instrumentation_library"])), items };
  };
  return mapList(pick(request, GROUP_KEYS[signal]), GROUP_KEYS[signal][0], (value) => {
    tally("resources", 1);
    const group = object(value);
    return { group, scopes: mapList(pick(group, shape.scopes), shape.scopes[0], readScoped) };
  });
}

/** The value under the first of a key's spellings that has one. */
function pick(fields: Fields, spellings: readonly string[]): unknown {
  return spellings.map((key) => fields[key]).find((value) => value != null);
}

function readScope(value: unknown): Sender["scope"] {
  const scope = object(value ?? {}, "scope");
  return { name: text(scope.name, "scope.name"), version: text(scope.version, "scope.version") };
}

function readResource(group: Fields, limits: Limits): Sender["resource"] {
  return within("resource", () =>
    limitResource(readAttributes(object(group.resource ?? {}).attributes, limits), limits),
  );
}
