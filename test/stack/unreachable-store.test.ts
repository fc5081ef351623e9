import { lastMessage } from "@headwater/collector/kafka";
import { expect, onTestFinished, test } from "vitest";
import { otlpRequest, otlpSpan, sendSpans, toolSpan } from "../support/spans.ts";
import { deployment, metric, PATIENTLY, useStack } from "./deployment.ts";
import { startLink } from "./link.mjs";
import { startNginx } from "./nginx.mjs";

const stack = useStack();

const inRun = (id) => otlpSpan({ attributes: { "headwater.run.id": id } });
const post = (service, spans, key = "") =>
  service.fetch("/v1/traces", {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${key}` },
    body: otlpRequest(spans),
  });

test("a collector starts without ClickHouse, admits by the keys as they last were, and redacts", async () => {
  const link = await startLink(Number(new URL(stack.clickhouse.url).port));
  onTestFinished(link.stop);
  const [admin, token] = ["hw_".padEnd(67, "a"), `ghp_${"aB3dE6gH9".repeat(4)}`];
  const headwater = deployment(stack, { HEADWATER_AUTH: "required" });
  const cutOff = { HEADWATER_CLICKHOUSE_URL: `http://${link.address}` };
  const refusal = async (env = {}) =>
    (await headwater.run(["serve", "--port=0", "--roles=collector"], { ...cutOff, ...env })).stderr;
  link.refuse();
  expect(await refusal()).toContain("has no copy of the keys yet");

  const rest = await headwater.start("writer,api", { HEADWATER_ADMIN_KEY: admin });
  const headers = { authorization: `Bearer ${admin}`, "content-type": "application/json" };
  const create = (name) =>
    rest.json("/api/v1/keys", { method: "POST", headers, body: JSON.stringify({ name, scope: "ingest" }) });
  const revoke = ({ id }) => rest.json(`/api/v1/keys/${id}/revoke`, { method: "POST", headers });
  const [live, revoked] = [await create("live"), await create("revoked")];
  await revoke(revoked);
  const copy = async () =>
    `${(await lastMessage({ brokers: [stack.kafka.brokers] }, `${headwater.name}.keys`))?.value}`;
  await expect.poll(copy, PATIENTLY).toContain('"revokedAt":"');
  expect(await refusal({ HEADWATER_SECRET: "b".repeat(64) })).toContain("was not made with this HEADWATER_SECRET");

  const collector = await headwater.start("collector", cutOff);
  const statusWith = async (key) => (await post(collector, [toolSpan("push", { text: token }, "ok")], key)).status;
  expect((await collector.fetch("/readyz")).status).toBe(200);
  expect(await Promise.all([live.key, revoked.key, "hw_unknown", ""].map(statusWith))).toEqual([200, 401, 401, 401]);
  await expect.poll(() => headwater.sql("SELECT content FROM records"), PATIENTLY).toContain("text");
  expect(await headwater.sql("SELECT * FROM records")).not.toContain(token);

  link.heal();
  await revoke(live);
  await expect.poll(() => statusWith(live.key), PATIENTLY).toBe(401);
});

test("a record that a proxy finds too large becomes a dead letter, and holds up no other", async () => {
  const proxy = await startNginx(stack.clickhouse.url, { maxBodyBytes: 50_000 });
  onTestFinished(() => proxy.stop());
  const headwater = deployment(stack, { HEADWATER_CLICKHOUSE_URL: proxy.url });
  const service = await headwater.start("collector,writer");
  await sendSpans(service, [inRun("before"), toolSpan("read", {}, "word ".repeat(20_000)), inRun("after")]);
  await expect.poll(() => metric(service, "headwater_dead_letters_total"), PATIENTLY).toBe(1);
  expect(await headwater.sql("SELECT DISTINCT run_key FROM records ORDER BY run_key")).toBe("after\nbefore");
  const letter = await lastMessage({ brokers: [stack.kafka.brokers] }, `${headwater.name}.dead-letters`);
  expect(letter.headers["headwater-reason"]).toContain("HTTP 413");
});
