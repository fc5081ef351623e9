// The format that audit/FORMAT.md describes. Files are kept for years, so a change needs a new version.
import { canonicalJson, groupBy, joinRecord, type TraceRecord } from "@headwater/model";
import { z } from "zod";
import { ERASED, sha256 } from "../hash.ts";
import { KnownBreak } from "../known-break.ts";
import { readStatement } from "../signing.ts";
import { Entry } from "../statements.ts";

export const FORMAT = "headwater.bundle/2";
/** A bundle of version 1 is one of version 2 that has no stand-ins, no time stamps, and none of a content text's optional parts. */
export const FORMATS = ["headwater.bundle/1", FORMAT] as const;
/** Only a run that has been stamped has the last. */
export const SECTIONS = ["about", "analysis", "report", "keys", "traces", "stamps"] as const;

const hex = (length: number) => z.string().regex(new RegExp(`^[0-9a-f]{${length}}$`), `Expected ${length} hex digits`);
const anyObject = z.record(z.string(), z.unknown());
const signed = { statement: z.string(), signature: hex(128) };
const [kept, gone] = [z.string().min(1), z.literal("")];

const erasedTo = (level: number, witness: z.ZodString, structure: z.ZodType<string>, content: z.ZodType<string>) =>
  z.strictObject({ span: hex(16).or(gone), hash: hex(64), erased: z.literal(level), witness, structure, content });

const BundleRecord = z.discriminatedUnion("erased", [
  erasedTo(ERASED.nothing, hex(32), kept, kept),
  erasedTo(ERASED.content, hex(64), kept, gone),
  erasedTo(ERASED.everything, hex(64), gone, gone),
]);
export type BundleRecord = z.infer<typeof BundleRecord>;

/** The log's seals and expiries of a trace. A seal that stands holds its records, in the order of its leaves. */
const BundleTrace = z.strictObject({
  id: hex(32),
  entries: z.array(z.strictObject({ ...signed, records: z.array(BundleRecord) })).min(1),
});
export type BundleTrace = z.infer<typeof BundleTrace>;

/** An RFC 3161 token for the checkpoint's statement, and the Merkle path to its root from each seal that it covers. */
const BundleStamp = z.strictObject({
  checkpoint: z.strictObject(signed),
  token: z.base64(),
  time: z.iso.datetime(),
  seals: z.array(z.strictObject({ sequence: z.int(), path: z.array(hex(64)) })).min(1),
});
export type BundleStamp = z.infer<typeof BundleStamp>;

export const Bundle = z.strictObject({
  format: z.enum(FORMATS),
  about: z.strictObject({
    project: z.string(),
    run: z.string(),
    event: z.string().nullable(),
    time: z.iso.datetime(),
    /** Who exported it, as the access log names them. Release 0.1.0 did not say. */
    by: z.string().optional(),
    /** Only if the run has a seal from before the latest entry that acknowledges a break in the log. */
    knownBreak: KnownBreak.optional(),
    /** Of a bundle that was made as a web page. */
    page: z.strictObject({ layout: z.int(), hash: hex(64) }).nullable(),
  }),
  analysis: z.strictObject({ version: z.int(), inputs: anyObject }),
  report: anyObject,
  keys: z.array(z.strictObject(signed)).min(1),
  traces: z.array(BundleTrace).min(1),
  stamps: z.array(BundleStamp).min(1).optional(),
  hashes: z.partialRecord(z.enum(SECTIONS), hex(64)),
  key: hex(64),
  signature: hex(128),
});
export type Bundle = z.infer<typeof Bundle>;

export interface BundleProblem {
  /** A JSON Pointer into the bundle, or `page` for the web page around it. */
  at: string;
  message: string;
}

export const sectionHash = (section: unknown): string | undefined =>
  section === undefined ? undefined : sha256(canonicalJson(section));

export function signedText({ format, hashes, key }: Pick<Bundle, "format" | "hashes" | "key">): string {
  return canonicalJson({ format, hashes, key });
}

function standInsOf({ entries }: BundleTrace): BundleRecord[] {
  return entries.flatMap(({ statement, records }) => {
    const entry = readStatement(Entry, statement);
    return entry?.type === "headwater.seal/1" && entry.standIns ? records : [];
  });
}

/** A record and its stand-in count as one. */
export function countRecords(traces: BundleTrace[]): { records: number; erased: number; standIns: number } {
  const all = traces.flatMap(({ entries }) => entries.flatMap(({ records }) => records));
  const standIns = traces.flatMap(standInsOf).length;
  return { records: all.length - standIns, erased: all.filter(({ erased }) => erased > 0).length - standIns, standIns };
}

/** Without those that a stand-in has replaced. The wholly erased records of one span all read the same. */
export function recordsOf(traces: BundleTrace[]): TraceRecord[] {
  return traces.flatMap((trace) => {
    const bySpan = groupBy(standInsOf(trace), ({ span }) => span);
    return trace.entries
      .flatMap(({ records }) => records)
      .filter(({ erased, span }) => erased < ERASED.everything || !bySpan.get(span)?.pop())
      .map((record) => joinRecord(trace.id, record.span, record));
  });
}
