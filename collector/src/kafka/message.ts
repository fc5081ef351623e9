export interface Message {
  key: Buffer;
  value: Buffer;
  headers: Record<string, string>;
}

export interface Received extends Message {
  topic: string;
  partition: number;
  offset: bigint;
  /** Why its value could not be put together again. */
  damage?: string;
}

/**
 * A value too large for a Kafka record is sent in pieces, and then comes an empty record that lists their offsets.
 * So a reader keeps nothing between records, and pieces whose sender died are simply passed over.
 */
export const PIECE_HEADER = "headwater-piece";
export const PIECES_HEADER = "headwater-pieces";

export function headersOf(pairs: [Buffer | null, Buffer | null][]): Record<string, string> {
  return Object.fromEntries(pairs.map(([name, value]) => [`${name ?? ""}`, `${value ?? ""}`]));
}
