export interface Message {
  key: Buffer;
  value: Buffer;
  headers: Record<string, string>;
}

export interface Received extends Message {
  topic: string;
  partition: number;
  offset: bigint;
  /** Why it could not be read. */
  damage?: string;
  /** Its value is a whole record batch, as the broker sent it. */
  isBatch?: boolean;
}

/**
 * A value too large for a Kafka record is sent in pieces, and then comes an empty record that lists their offsets.
 * So a reader keeps nothing between records, and pieces whose sender died are simply passed over.
 */
export const PIECE_HEADER = "headwater-piece";
export const PIECES_HEADER = "headwater-pieces";
