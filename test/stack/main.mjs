// Starts Kafka and ClickHouse for development, until Ctrl-C. Their data is temporary. Usage: npm run stack
import { once } from "node:events";
import { startClickHouse } from "./clickhouse.mjs";
import { startKafka } from "./kafka.mjs";

const [kafka, clickhouse] = await Promise.all([startKafka(), startClickHouse()]);
console.log(`export HEADWATER_KAFKA_BROKERS=${kafka.brokers} HEADWATER_CLICKHOUSE_URL=${clickhouse.url}`);
let stopping = false;
for (const [name, daemon] of Object.entries({ Kafka: kafka, ClickHouse: clickhouse }))
  daemon.ended().then(([status, signal]) => {
    if (!stopping) console.error(`${name} has ended (${signal ?? status}).\n${daemon.output()}`);
  });
await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
stopping = true;
await Promise.all([kafka.stop(), clickhouse.stop()]);
