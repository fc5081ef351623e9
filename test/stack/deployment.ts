import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { runHeadwater, startService } from "../support/service.ts";
import { startClickHouse } from "./clickhouse.mjs";
import { startKafka } from "./kafka.mjs";

export { metric } from "../support/metric.ts";

export const PATIENTLY = { timeout: 60_000, interval: 400 };

/** One broker and one ClickHouse server for a test file. */
export function useStack() {
  const stack = { kafka: undefined, clickhouse: undefined };
  beforeAll(async () => {
    [stack.kafka, stack.clickhouse] = await Promise.all([startKafka(), startClickHouse()]);
  });
  afterAll(() => Promise.all([stack.kafka?.stop(), stack.clickhouse?.stop()]));
  return stack;
}

/** A database and topics of its own on the stack. Its processes end with the test. */
export function deployment({ kafka, clickhouse }, shared = {}) {
  const name = `hw${randomBytes(4).toString("hex")}`;
  const settings = {
    HEADWATER_SECRET: randomBytes(32).toString("hex"),
    HEADWATER_CLICKHOUSE_URL: clickhouse.url,
    HEADWATER_CLICKHOUSE_DATABASE: name,
    HEADWATER_KAFKA_BROKERS: kafka.brokers,
    HEADWATER_KAFKA_PREFIX: name,
    HEADWATER_KAFKA_PARTITIONS: "4",
    HEADWATER_KAFKA_SESSION_SECONDS: "3",
    ...shared,
  };
  return {
    name,
    async start(roles, env = {}) {
      const service = await startService({ env: { ...settings, HEADWATER_ROLES: roles, ...env } });
      onTestFinished(() => service.stop());
      return service;
    },
    run: (args, env = {}) => runHeadwater(args, { env: { ...settings, ...env } }),
    async sql(query) {
      const response = await fetch(`${clickhouse.url}/?database=${name}`, { method: "POST", body: query });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      return text.trim();
    },
  };
}
