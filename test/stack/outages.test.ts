import { Socket } from "node:net";
import { ensureTopics, Publisher } from "@headwater/collector/kafka";
import { expect, onTestFinished, test, vi } from "vitest";
import { closedUrl } from "../support/process.ts";
import { otlpRequest, otlpSpan, sendSpans } from "../support/spans.ts";
import { deployment, metric, PATIENTLY, useStack } from "./deployment.ts";
import { startLink } from "./link.mjs";

const stack = useStack();
const ALL = "collector,writer,analyzer,api";

const inRun = (id) => otlpSpan({ attributes: { "headwater.run.id": id } });
const listed = async (api) => (await api.json("/api/v1/runs")).runs.map((run) => run.id).sort();
const post = (service, spans) =>
  service.fetch("/v1/traces", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: otlpRequest(spans),
  });

function pause(daemon) {
  daemon.signal("SIGSTOP");
  onTestFinished(() => daemon.signal("SIGCONT"));
}

test("SIGTERM has the batch in hand written and committed, and the groups left", async () => {
  // A member that did not leave would hold its partitions for longer than this test waits.
  const headwater = deployment(stack, { HEADWATER_KAFKA_SESSION_SECONDS: "300" });
  const first = await headwater.start(ALL);
  await sendSpans(first, [inRun("before")]);
  await expect.poll(() => listed(first), PATIENTLY).toEqual(["before"]);

  pause(stack.clickhouse);
  await sendSpans(first, [inRun("in hand")]);
  await expect.poll(() => metric(first, "headwater_write_queue_bytes"), PATIENTLY).toBeGreaterThan(0);
  const ended = first.kill("SIGTERM");
  await expect.poll(first.stderr, PATIENTLY).toContain("Stopping");
  expect((await first.fetch("/readyz")).status).toBe(503);
  stack.clickhouse.signal("SIGCONT");
  expect((await ended).status).toBe(0);

  const second = await headwater.start(ALL);
  await sendSpans(second, [inRun("after")]);
  await expect.poll(() => listed(second), PATIENTLY).toEqual(["after", "before", "in hand"]);
  expect(await metric(second, "headwater_written_records_total")).toBe(1);
});

test("with a broker that hangs, senders and probes are answered, a stop ends, and the rest recover", async () => {
  const headwater = deployment(stack);
  const service = await headwater.start(ALL);
  const leaving = await headwater.start(ALL);
  await sendSpans(service, [inRun("before")]);
  await expect.poll(() => listed(service), PATIENTLY).toEqual(["before"]);

  pause(stack.kafka);
  const [ended, ready, metrics, ...sent] = await Promise.all([
    leaving.kill("SIGTERM"),
    service.fetch("/readyz"),
    service.fetch("/metrics"),
    // More than the client has in flight at once.
    ...Array.from({ length: 20 }, () => post(service, [inRun("after")])),
  ]);
  expect([ended.status, ready.status, metrics.status]).toEqual([0, 503, 200]);
  expect(sent.map(({ status }) => status)).toEqual(Array(20).fill(503));
  expect(await metric(service, "headwater_request_bytes_in_flight")).toBe(0);

  stack.kafka.signal("SIGCONT");
  await expect.poll(async () => (await post(service, [inRun("after")])).status, PATIENTLY).toBe(200);
  await expect.poll(() => listed(service), PATIENTLY).toEqual(["after", "before"]);
});

test("a broker that hangs is passed over, and a write asks for all in-sync replicas", async () => {
  const [hung, topic] = [await startLink(Number(stack.kafka.brokers.split(":")[1])), "acks"];
  onTestFinished(hung.stop);
  hung.blackHole();
  const connection = { brokers: [hung.address, stack.kafka.brokers] };
  await ensureTopics(connection, [{ name: topic, partitions: 1 }]);
  const publisher = new Publisher(connection);
  onTestFinished(() => publisher.close());
  const write = vi.spyOn(Socket.prototype, "write");
  onTestFinished(() => write.mockRestore());
  const message = { key: Buffer.from("key"), value: Buffer.from("value"), headers: {} };
  await expect.poll(() => publisher.publish(topic, [message]).then(() => "sent", String), PATIENTLY).toBe("sent");

  const PRODUCE = 0;
  const requests = write.mock.calls.map(([bytes]) => bytes).filter((bytes) => Buffer.isBuffer(bytes));
  const produce = requests.find((bytes) => bytes.includes("headwater") && bytes.readInt16BE(4) === PRODUCE);
  // After the client's id come no tagged fields and no transaction's id, a byte each.
  expect(produce.readInt16BE(produce.indexOf("headwater") + "headwater".length + 2)).toBe(-1);
});

test("the API starts and is ready while it can only read", async () => {
  const headwater = deployment(stack);
  const api = await headwater.start("api", { HEADWATER_KAFKA_BROKERS: new URL(await closedUrl()).host });
  await headwater.sql("DROP TABLE write_checks");
  expect([(await api.fetch("/readyz")).status, await listed(api)]).toEqual([200, []]);
  await headwater.sql(`DROP DATABASE ${headwater.name}`);
  expect((await api.fetch("/readyz")).status).toBe(503);
});

test("SIGTERM ends every role well when ClickHouse is down, and when Kafka is too", async () => {
  const headwater = deployment(stack);
  const first = await headwater.start(ALL);
  const second = await headwater.start(ALL);
  await stack.clickhouse.kill();
  await sendSpans(first, [inRun("waits")]);
  await expect.poll(() => first.stderr() + second.stderr(), PATIENTLY).toContain("Writing records failed");
  expect((await first.kill("SIGTERM")).status).toBe(0);

  await stack.kafka.kill();
  expect((await post(second, [inRun("refused")])).status).toBe(503);
  expect((await second.kill("SIGTERM")).status).toBe(0);
});
