import { expect, onTestFinished, test } from "vitest";
import { startLaggingNodes } from "./cluster/lagging.mjs";
import { deployment } from "./deployment.ts";
import { keepErasing } from "./faults/erasures.ts";
import { eventually, expectUndisturbed, SEED } from "./faults/verdict.ts";
import { startKafka } from "./kafka.mjs";
import { retryingClient } from "./traffic.ts";

test("on two nodes 300 ms apart, runs are listed whole, seals verify and erasures hold", {
  timeout: 900_000,
}, async () => {
  const [kafka, clickhouse] = await Promise.all([startKafka(), startLaggingNodes(300)]);
  onTestFinished(() => Promise.all([kafka.stop(), clickhouse.stop()]));
  const headwater = deployment({ kafka, clickhouse }, { HEADWATER_KAFKA_SESSION_SECONDS: "15" });
  const api = await headwater.start("collector,api");
  await Promise.all([headwater.start("writer,analyzer"), headwater.start("writer,analyzer")]);
  const client = retryingClient(SEED, api);
  onTestFinished(client.stop);
  const erasures = keepErasing({ collector: api, api, sql: headwater.sql });
  onTestFinished(erasures.stop);
  await eventually(() => client.chapters).toBeGreaterThan(5);
  await Promise.all([client.finish(), erasures.finish()]);
  expect((await expectUndisturbed(api, client, erasures.runIds)).runs).toBeGreaterThan(10);
  await erasures.expectErased();
});
