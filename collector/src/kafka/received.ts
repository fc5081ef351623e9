// From what was fetched to whole messages.
import { InputError, type Limits } from "@headwater/model";
import { hasKafkaError } from "./cluster.ts";
import { batchAt, type Client, type Fetched, type Offsets } from "./fetch.ts";
import { PIECE_HEADER, PIECES_HEADER, type Received } from "./message.ts";
import { messagesIn, type RecordBatch } from "./record-batch.ts";

/** One batch is unpacked at a time. A batch that cannot be comes whole, as a damaged message. */
export function* receivedFrom(topic: string, fetched: Fetched[], from: Offsets, limits: Limits): Generator<Received> {
  for (const { partition, batches } of fetched) {
    for (const batch of batches) {
      for (const message of unpacked(batch, limits)) {
        // A batch may begin before the offset that was asked for.
        const isNew = message.isBatch || message.offset >= (from.get(partition) as bigint);
        if (isNew && !(PIECE_HEADER in message.headers)) yield { ...message, topic, partition };
      }
    }
  }
}

function unpacked(batch: RecordBatch, limits: Limits): Omit<Received, "topic" | "partition">[] {
  try {
    return messagesIn(batch, limits);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { bytes: value, firstOffset: offset } = batch;
    return [{ key: Buffer.alloc(0), value, headers: {}, offset, damage: error.message, isBatch: true }];
  }
}

/** Gives a message that was sent in pieces its value back. */
export async function reassemble(client: Client, message: Received, limits: Limits): Promise<Received> {
  const { [PIECES_HEADER]: places, ...headers } = message.headers;
  if (places === undefined) return message;
  const pieces: Buffer[] = [];
  for (const place of places.split(",")) {
    const piece = await pieceAt(client, message, place, limits);
    if (!piece) return { ...message, headers, damage: "A piece of it is damaged, or no longer in the topic." };
    pieces.push(piece);
  }
  return { ...message, headers, value: Buffer.concat(pieces) };
}

async function pieceAt(
  client: Client,
  { topic, partition, offset }: Received,
  place: string,
  limits: Limits,
): Promise<Buffer | undefined> {
  if (!/^\d{1,18}$/.test(place) || BigInt(place) >= offset) return undefined;
  try {
    const batch = await batchAt(client, topic, partition, BigInt(place));
    if (!batch) throw new Error("A piece of a message could not be read yet.");
    return messagesIn(batch, limits).find((piece) => piece.offset === BigInt(place))?.value;
  } catch (error) {
    if (error instanceof InputError || hasKafkaError(error, "OFFSET_OUT_OF_RANGE")) return undefined;
    throw error;
  }
}
