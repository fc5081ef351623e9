export { ensureTopics, type KafkaConnection, listTopics } from "./cluster.ts";
export { type Batch, GroupReader, type Term } from "./group-reader.ts";
export type { Message, Received } from "./message.ts";
export { MESSAGE_BYTES, Publisher } from "./publisher.ts";
