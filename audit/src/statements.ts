// What Headwater signs. The text that was signed is kept as it is, so no reader has to write JSON the same way.
import { oneLine, Signed } from "@headwater/model";
import { z } from "zod";
import { openSigned } from "./signing.ts";

const hex64 = z.string().regex(/^[0-9a-f]{64}$/);
const traceId = z.string().regex(/^[0-9a-f]{32}$/);
const place = z.int().min(0);

/** `key` is the public key that signs the statement, and `time` is the signer's own word. */
const signed = { project: z.string(), time: z.iso.datetime(), key: hex64 };
/** `previous` is the hash of the statement before this one in the log. */
const logged = { ...signed, sequence: place, previous: hex64.nullable() };

/** The records that a trace has gained since its last seal. `part` counts the trace's seals, from 1. */
const Seal = z.object({
  type: z.literal("headwater.seal/1"),
  ...logged,
  trace: traceId,
  part: place,
  records: place,
  root: hex64,
  /** Each of its records takes the place of one of the same span that was erased whole. */
  standIns: z.literal(true).optional(),
});

/** `next` signs from here on. Where that is the signer itself, it takes up its office. */
const Key = z.object({ type: z.literal("headwater.key/1"), ...logged, next: hex64, generation: place });

/** Retention has deleted the records under the trace's earlier seals. */
const Expiry = z.object({ type: z.literal("headwater.expiry/1"), ...logged, trace: traceId });

/** The trace's records with these hashes are erased this far, or further. It is logged before that is done. */
const Erasure = z.object({
  type: z.literal("headwater.erasure/1"),
  ...logged,
  trace: traceId,
  erased: place,
  hashes: z.array(hex64),
});

/** Nothing in the log can be erased, so `details` must hold no text from a trace. */
const Access = z.object({
  type: z.literal("headwater.access/1"),
  ...logged,
  action: z.string(),
  by: z.string(),
  details: z.record(z.string(), z.json()),
});

/** An outside authority's RFC 3161 token, in base64, for the text of a checkpoint. `stampedAt` repeats its time. */
const Stamp = z.object({
  type: z.literal("headwater.stamp/1"),
  ...logged,
  checkpoint: Signed,
  token: z.base64(),
  stampedAt: z.iso.datetime(),
});

export const Entry = z.discriminatedUnion("type", [Seal, Key, Expiry, Erasure, Access, Stamp]);
export type Entry = z.infer<typeof Entry>;
export type SealEntry = z.infer<typeof Seal>;
export type StampEntry = z.infer<typeof Stamp>;
export type KeyEntry = z.infer<typeof Key>;

/** What the entries of every release have. A signed one that is this and no `Entry` is from a later release. */
export const AnyEntry = z.object({ type: z.string(), ...logged });

/** The access entries that say what may be erased or expired. */
export const RULE_ACTIONS = { retain: "retention.set", hold: "hold.place", release: "hold.release" };

/** An entry before it has its place in the log. */
export type Draft<Kind = Entry> = Kind extends Entry ? Omit<Kind, keyof typeof logged> : never;

/** The log had `size` entries, and the last had the hash `head`. */
export const Checkpoint = z.object({ type: z.literal("headwater.checkpoint/1"), ...signed, size: place, head: hex64 });
export type Checkpoint = z.infer<typeof Checkpoint>;

/** `root` is of the Merkle tree whose leaves are the hashes of the entries from `from` on. It shows one without the rest. */
export const StampedCheckpoint = Checkpoint.extend({ from: place, root: hex64 });

/** A time stamp's entry and its checkpoint, if the keys that they name have signed them. */
export function readStamp(row: Signed): { entry: StampEntry; covers: z.infer<typeof StampedCheckpoint> } | undefined {
  const entry = openSigned(Stamp, row);
  const covers = entry && openSigned(StampedCheckpoint, entry.checkpoint);
  return covers && { entry, covers };
}

export function fromLaterRelease({ sequence, type }: z.infer<typeof AnyEntry>): string {
  return `Entry ${sequence} of the log was written by a newer Headwater (${oneLine(type, 60)}). Upgrade.`;
}

export const SUBJECTS = { keys: "keys", access: "access", stamps: "stamps" };

/** What an entry is filed under. */
export function subjectOf(entry: Draft): string {
  if ("trace" in entry) return entry.trace;
  if (entry.type === "headwater.stamp/1") return SUBJECTS.stamps;
  return entry.type === "headwater.key/1" ? SUBJECTS.keys : SUBJECTS.access;
}
