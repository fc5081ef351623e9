import { hash } from "node:crypto";

/** In lower-case hex. Text is hashed as UTF-8. */
export const sha256 = (data: string | Buffer): string => hash("sha256", data);

/** How much of a record has been erased. */
export const ERASED = { nothing: 0, content: 1, everything: 2 } as const;

export interface RecordParts {
  erased: number;
  /** The record's salt. Once the content is erased, the hash of salt and content; once all is, the record's hash. */
  witness: string;
  /** JSON texts, which hold no line break. An erased one is empty. */
  structure: string;
  content: string;
}

/** No erasure changes it. Each erasure destroys what would let a guess at the erased text be checked against it. */
export function recordHash(parts: RecordParts): string {
  const { erased, witness, structure, content } = parts;
  if (erased === ERASED.everything && structure + content === "") return witness;
  return sha256(`${contentHash(parts)}\n${structure}`);
}

export function contentHash({ erased, witness, content }: RecordParts): string {
  return erased === ERASED.content && content === "" ? witness : sha256(`${witness}\n${content}`);
}

/**
 * A seal covers a record's structure as it was stored. If that is more than may outlast an erasure, the record is erased
 * whole, and a stand-in holds what may. A stand-in's digest is that of the record it replaces, and this mark.
 */
export const STAND_IN_MARK = "+";
export const isStandIn = ({ digest }: { digest: string }): boolean => digest.endsWith(STAND_IN_MARK);
export const originalDigest = (digest: string): string => digest.split(STAND_IN_MARK, 1)[0];

/** What a seal's Merkle tree holds for a record. */
export function leafOf(traceId: string, spanId: string, hashOfRecord: string): string {
  return `${traceId}:${spanId}:${hashOfRecord}`;
}
