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
export function recordHash({ erased, witness, structure, content }: RecordParts): string {
  if (erased === ERASED.everything && structure + content === "") return witness;
  const contentHash = erased === ERASED.content && content === "" ? witness : sha256(`${witness}\n${content}`);
  return sha256(`${contentHash}\n${structure}`);
}

/** What a seal's Merkle tree holds for a record. */
export function leafOf(traceId: string, spanId: string, hashOfRecord: string): string {
  return `${traceId}:${spanId}:${hashOfRecord}`;
}
