import { setTimeout as sleep } from "node:timers/promises";
import type { KafkaOptions, KafkaRecord } from "../../api.ts";
import { messageOf, warnOnce } from "../../guard.ts";
import { type Delivery, type Destination, untraced } from "../destination.ts";
import { recordLists } from "./records.ts";

/** Under the limits that brokers and clients have by default, which are about a million bytes. */
const DEFAULT_MAX_BYTES = 900 * 1024;
const LEAST_MAX_BYTES = 16 * 1024;
const TIMEOUT_MS = 30_000;
const MAX_CAUSES = 10;

/** A topic, reached through the application's own producer. */
export function kafkaDestination(kafka: KafkaOptions): Destination {
  const maxBytes = maxBytesOf(kafka);
  return {
    name: "Kafka",
    advice: "See the kafka option in Headwater's docs/sdks.md.",

    async send(body) {
      let delivery: Delivery = { outcome: "delivered" };
      const onLost = (): void => {
        delivery = { outcome: "refused", reason: `a span was left out, as it could not be cut to ${maxBytes} bytes` };
      };
      for (const records of recordLists(body, maxBytes, onLost)) {
        const reason = await produce(kafka, records).then(() => undefined, innermostMessage);
        // Whatever a producer fails for can be put right, so nothing is given up.
        if (reason !== undefined) return { outcome: "unreachable", reason };
      }
      return delivery;
    },

    sendAtExit: () => ({
      outcome: "unreachable",
      reason: "the process ended before `await hw.shutdown()`, so only what is in a spool is kept",
    }),
  };
}

function maxBytesOf({ maxBytes = DEFAULT_MAX_BYTES }: KafkaOptions): number {
  if (Number.isSafeInteger(maxBytes) && maxBytes >= LEAST_MAX_BYTES) return maxBytes;
  warnOnce("maxBytes", `kafka.maxBytes must be a whole number from ${LEAST_MAX_BYTES}, so it is ${DEFAULT_MAX_BYTES}`);
  return DEFAULT_MAX_BYTES;
}

async function produce(kafka: KafkaOptions, records: KafkaRecord[]): Promise<void> {
  const sending = untraced(() => kafka.send(records));
  // A spool's file is deleted on the strength of this, so a function that forgot its `return` must not count.
  if (typeof sending?.then !== "function") throw new Error("kafka.send must return the producer's promise");
  const answered = new AbortController();
  const timeout = sleep(TIMEOUT_MS, undefined, { ref: false, signal: answered.signal });
  try {
    await Promise.race([sending, timeout.then(() => Promise.reject(new Error("no answer")))]);
  } finally {
    answered.abort();
  }
}

/** Clients wrap errors in layers, and only the innermost says what happened. */
function innermostMessage(error: unknown): string {
  let inner = error;
  for (let depth = 0; depth < MAX_CAUSES; depth++) {
    const { errors, cause } = Object(inner);
    inner = (Array.isArray(errors) ? errors.at(-1) : undefined) ?? cause ?? inner;
  }
  return messageOf(inner);
}
