// What our topics hold. A message may be read by a later release than wrote it, so each names its format.
import { createHash } from "node:crypto";
import { MESSAGE_BYTES, type Message } from "@headwater/collector/kafka";
import { checked, InputError, ProjectName } from "@headwater/model";
import { StoredRecord } from "@headwater/store";

export const HEADERS = {
  format: "headwater-format",
  project: "headwater-project",
  /** On a run's notice, if the change left the run open. Release 0.1.0 neither sets nor reads it. */
  open: "headwater-open",
  /** On a copy of the keys. */
  mac: "headwater-mac",
  /** Only dead letters have these two. */
  reason: "headwater-reason",
  origin: "headwater-origin",
};

export const FORMATS = {
  /** One trace's `StoredRecord`s, a line of JSON each. */
  records: "records/2",
  /** The same, with none of a content text's optional parts, which its readers would overlook. */
  firstRecords: "records/1",
  /** An export request, in protobuf or JSON. */
  otlp: "otlp",
  /** A run's id. */
  run: "run/1",
  /** A `KeyCopy`, in JSON. */
  keys: "keys/1",
  /** A Kafka record batch that could not be decoded: of one of our topics, or of a topic of OTLP. */
  batch: "batch/1",
  otlpBatch: "otlp-batch/1",
  /** A dead letter that was not redacted, with its format. */
  encrypted: "encrypted/1",
};

export const labels = (format: string, project: string): Message["headers"] => ({
  [HEADERS.format]: format,
  [HEADERS.project]: project,
});

export function recordMessages(project: string, records: StoredRecord[]): Message[] {
  const full: { traceId: string; lines: Buffer[]; bytes: number }[] = [];
  const open = new Map<string, (typeof full)[number]>();
  for (const record of records) {
    const line = Buffer.from(`${JSON.stringify(record)}\n`);
    let group = open.get(record.trace_id);
    if (!group || group.bytes + line.length > MESSAGE_BYTES) {
      group = { traceId: record.trace_id, lines: [], bytes: 0 };
      open.set(record.trace_id, group);
      full.push(group);
    }
    group.lines.push(line);
    group.bytes += line.length;
  }
  const headers = labels(FORMATS.records, project);
  return full.map(({ traceId, lines }) => ({ key: Buffer.from(traceId), value: Buffer.concat(lines), headers }));
}

export function readRecordLines(value: Buffer): StoredRecord[] {
  if (value.length === 0) throw new InputError("It is empty. If it was sent in pieces, those have expired.");
  const lines = value.toString().split("\n");
  return lines.filter((line) => line !== "").map((line) => checked(StoredRecord, parsed(line), "record"));
}

/** The key is a digest, since a run's id can be longer than a key may be. */
export function runMessages(project: string, runIds: string[], isOpen = false): Message[] {
  const headers = { ...labels(FORMATS.run, project), ...(isOpen && { [HEADERS.open]: "1" }) };
  return [...new Set(runIds)].map((runId) => ({
    key: createHash("sha256").update(`${project}/${runId}`).digest().subarray(0, 8),
    value: Buffer.from(runId),
    headers,
  }));
}

export function projectOf({ headers }: Message): string {
  return checked(ProjectName, headers[HEADERS.project], `${HEADERS.project} header`);
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw new InputError("A line of it is not JSON.");
  }
}
