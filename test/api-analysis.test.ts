import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { faultyBuild } from "./support/faulty-worker.ts";
import { startService } from "./support/service.ts";
import { newTraceId, otlpSpan, sendSpans, toolSpan } from "./support/spans.ts";

const PATIENTLY = { timeout: 30_000 };

const inRun = (id, attributes = {}, rest = {}) =>
  otlpSpan({ attributes: { "headwater.run.id": id, ...attributes }, ...rest });
const statuses = async (service) =>
  Object.fromEntries((await service.json("/api/v1/runs")).runs.map((run) => [run.id, run.status]));

test("a run whose heartbeats stop becomes lost with no new record, across a restart too", async (context) => {
  const service = await startService();
  context.onTestFinished(() => service.stop());
  const status = async (id) => (await service.json(`/api/v1/runs/${id}/report`)).run.status;
  const [HEARTBEAT_MS, MISSED] = [2500, 3];
  /** Gives the statuses that the run may have when that is called. On a slow machine, it is rightly lost by then. */
  const announce = async (id) => {
    const attributes = {
      "headwater.kind": "run",
      "headwater.announces": "00000000000000a1",
      "headwater.heartbeat_ms": HEARTBEAT_MS,
    };
    const lostAt = Date.now() + MISSED * HEARTBEAT_MS;
    await sendSpans(service, [inRun(id, attributes, { seconds: 0 })]);
    return () => expect.toBeOneOf(Date.now() < lostAt ? ["running"] : ["running", "lost"]);
  };

  const before = await announce("before");
  expect(await statuses(service)).toEqual({ before: before() });
  await service.kill("SIGKILL");
  await service.start();
  const after = await announce("after");
  expect([await status("after"), (await statuses(service)).after]).toEqual([after(), after()]);

  await expect.poll(() => statuses(service), PATIENTLY).toEqual({ before: "lost", after: "lost" });
  expect(await status("after")).toBe("lost");
});

test("a long run's one analysis grows with it, and serves its summary and its questions", async (context) => {
  const service = await startService();
  context.onTestFinished(() => service.stop());
  const [traceId, attributes] = [newTraceId(), { "headwater.run.id": "long" }];
  const call = (name, at, rest = {}) => toolSpan(name, { at }, "ok", { traceId, at, attributes, ...rest });
  const listed = async () => (await service.json("/api/v1/runs")).runs[0];
  const agree = async (steps) => {
    await expect.poll(async () => (await listed())?.counts.steps, PATIENTLY).toBe(steps);
    const found = await service.json("/api/v1/steps?limit=5");
    const { events } = await service.json("/api/v1/runs/long/report");
    const last = events.filter(({ step }) => step).slice(-5);
    expect(found.total).toBe(steps);
    expect(found.steps.map(({ event, step }) => [event, step]).reverse()).toEqual(
      last.map(({ id, step }) => [id, step]),
    );
  };
  await sendSpans(
    service,
    Array.from({ length: 3001 }, (_, at) => call("look", 2 * at)),
  );
  await agree(3001);
  await sendSpans(service, [call("look", 7000)]);
  await agree(3002);
  // It comes before the last two, which get new numbers.
  await sendSpans(service, [call("weigh", 5999)]);
  await agree(3003);
  await sendSpans(service, [call("look", 7002, { traceId: newTraceId() })]);
  await agree(3004);
  expect((await service.json("/api/v1/runs?tool=weigh")).total).toBe(1);
  expect(await (await service.fetch("/metrics")).text()).toContain('questions_total{cache="miss"} 0');
});

test("a large run opens on stored answers, which equal fresh ones and give way to a new record", async (context) => {
  const build = faultyBuild();
  const service = await startService({ command: build.command });
  context.onTestFinished(() => service.stop());
  const traceId = newTraceId();
  const look = (at) => toolSpan("look", { at }, "ok", { traceId, at });
  await sendSpans(
    service,
    Array.from({ length: 3001 }, (_, at) => look(at)),
  );
  await expect.poll(() => statuses(service), PATIENTLY).toHaveProperty(traceId);
  const window = (name) => service.json(`/api/ui/runs/${traceId}/${name}`);
  const fresh = await window("graph?context=false");

  await service.kill("SIGTERM");
  build.refuseAll();
  await service.start();
  expect((await window("opening")).totals.steps).toBe(3001);
  expect(await window("graph")).toEqual(fresh);
  await sendSpans(service, [look(4000)]);
  await expect(window("opening")).rejects.toThrow();
});

test("a run whose root has not come is summarised when somebody looks, and not for each span", async (context) => {
  const service = await startService();
  context.onTestFinished(() => service.stop());
  const root = otlpSpan({ seconds: 9 });
  const look = (at) =>
    sendSpans(service, [toolSpan("look", { at }, "ok", { traceId: root.traceId, parentSpanId: root.spanId, at })]);
  const steps = async () => (await service.json("/api/v1/runs")).runs[0]?.counts.steps;
  const analyses = async () =>
    Number(/analyses_total\{result="ok"\} (\d+)/.exec(await (await service.fetch("/metrics")).text())[1]);
  // A server that has just started also catches up on what it finds.
  await look(0);
  await expect.poll(steps, PATIENTLY).toBe(1);
  const before = await analyses();
  for (let at = 1; at <= 4; at++) await look(at).then(() => sleep(700));
  expect((await analyses()) - before).toBeLessThan(2);
  await expect.poll(steps, PATIENTLY).toBe(5);
  const looked = await analyses();
  await sendSpans(service, [root]);
  await expect.poll(analyses, PATIENTLY).toBeGreaterThan(looked);
});

test("the list and the report go by the same passing runs, which are renewed when they double", async (context) => {
  const service = await startService();
  context.onTestFinished(() => service.stop());
  const attempt = (id, reward, speed) => {
    const call = {
      id: "1",
      type: "function",
      function: { name: "create_shipment", arguments: `{"speed":"${speed}"}` },
    };
    const messages = [
      { role: "user", content: `Ship it, ${id}.` },
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: "1", content: "ok" },
      { role: "assistant", content: "Done." },
    ];
    return service.importFile(`${id}.json`, JSON.stringify({ task_id: "ship", reward, messages }));
  };
  await attempt("first", 1, "fast");
  const [failed] = (await attempt("failed", 0, "slow")).runIds;
  const counted = [];
  for (const id of ["second", "third", "fourth", "fifth"]) {
    const [{ headline }] = (await service.json("/api/v1/runs?status=failed")).runs;
    expect((await service.json(`/api/v1/runs/${failed}/report`)).attribution.summary).toBe(headline);
    counted.push(/0 of (\d) passing/.exec(headline)?.[1]);
    await attempt(id, 1, "fast");
  }
  expect(counted).toEqual(["1", "2", "2", "4"]);
});
