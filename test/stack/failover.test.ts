// What `bench/failover` times.
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { otlpRequest, otlpSpan } from "../support/spans.ts";
import { startClickHouse } from "./clickhouse.mjs";
import { deployment } from "./deployment.ts";
import { allRuns, eventually } from "./faults/verdict.ts";
import { startThreeBrokers } from "./kafka.mjs";
import { brokerThatIs, PARTS, untilInSync } from "./kafka-parts.mjs";

const stack = { kafka: undefined, clickhouse: undefined };
beforeAll(async () => {
  [stack.kafka, stack.clickhouse] = await Promise.all([startThreeBrokers(), startClickHouse()]);
});
afterAll(() => Promise.all([stack.kafka?.stop(), stack.clickhouse?.stop()]));

/** Enough to reach every partition. */
const newSpans = () => Array.from({ length: 24 }, () => otlpSpan());
const post = async (service, spans) => {
  const init = { method: "POST", headers: { "content-type": "application/json" }, body: otlpRequest(spans) };
  return (await service.fetch("/v1/traces", init)).status;
};

test("records that only their leader has are not acknowledged", async () => {
  const headwater = deployment(stack);
  const collector = await headwater.start("collector");
  await eventually(() => post(collector, newSpans())).toBe(200);
  for (const { fromBrokers } of stack.kafka.nodes) {
    fromBrokers.blackHole();
    onTestFinished(fromBrokers.heal);
  }
  expect(await post(collector, newSpans())).toBe(503);
});

test.for(["SIGSTOP", "SIGKILL"])(
  "every role goes on after %s of any one broker",
  { timeout: 900_000 },
  async (signal) => {
    const { kafka } = stack;
    const headwater = deployment(stack);
    const front = await headwater.start("collector,api");
    await Promise.all([headwater.start("writer,analyzer"), headwater.start("writer,analyzer")]);
    const acknowledged = [];
    async function sendAndList(collector) {
      const spans = newSpans();
      await eventually(() => post(collector, spans), "nothing is acknowledged").toBe(200);
      acknowledged.push(...spans.map(({ traceId }) => traceId));
      await eventually(async () => (await allRuns(front)).map(({ id }) => id).sort()).toEqual(acknowledged.sort());
    }
    await sendAndList(front);

    for (const part of PARTS) {
      await untilInSync(kafka, headwater.name);
      const broker = await brokerThatIs(part, kafka, headwater.name);
      broker.signal(signal);
      try {
        const starting = part === "first-listed broker" ? headwater.start("collector") : undefined;
        await sendAndList(front);
        if (starting) await starting.then(sendAndList);
      } finally {
        await (signal === "SIGSTOP" ? broker.signal("SIGCONT") : broker.kill().then(broker.start));
      }
    }
    await untilInSync(kafka, headwater.name);
  },
);
