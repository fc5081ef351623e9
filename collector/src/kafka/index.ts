export { KafkaAwayError, type KafkaConnection } from "./cluster.ts";
export { type Batch, GroupReader, type Term } from "./group-reader.ts";
export { lastMessage } from "./last-message.ts";
export type { Message, Received } from "./message.ts";
export { MESSAGE_BYTES, Publisher } from "./publisher.ts";
export { batchOf, messagesIn } from "./record-batch.ts";
export { ensureTopics, listTopics } from "./topics.ts";
export { type Trimming, trimTopic } from "./trim.ts";
