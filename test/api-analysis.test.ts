import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { copyOfBuild } from "./support/faulty-worker.ts";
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
  const announce = (id) => {
    const attributes = {
      "headwater.kind": "run",
      "headwater.announces": "00000000000000a1",
      "headwater.heartbeat_ms": 2500,
    };
    return sendSpans(service, [inRun(id, attributes, { seconds: 0 })]);
  };

  await announce("before");
  expect(await statuses(service)).toEqual({ before: "running" });
  await service.kill("SIGKILL");
  await service.start();
  await announce("after");
  expect([await status("after"), (await statuses(service)).after]).toEqual(["running", "running"]);

  await expect.poll(() => statuses(service), PATIENTLY).toEqual({ before: "lost", after: "lost" });
  expect(await status("after")).toBe("lost");
});

test("a large run opens on stored answers, which equal fresh ones and give way to a new record", async (context) => {
  const built = copyOfBuild();
  const service = await startService({ command: built("headwater.js") });
  context.onTestFinished(() => service.stop());
  const traceId = newTraceId();
  const steps = Array.from({ length: 3001 }, (_, at) => toolSpan("look", { at }, "ok", { traceId, at }));
  await sendSpans(service, steps);
  await expect.poll(() => statuses(service), PATIENTLY).toHaveProperty(traceId);
  const window = (name) => `/api/ui/runs/${traceId}/${name}`;
  const fresh = await service.json(window("graph?context=false"));

  await service.kill("SIGTERM");
  writeFileSync(built("analysis-worker.js"), "export const askAgain = () => { throw new EvalError(); };");
  await service.start();
  expect((await service.json(window("opening"))).totals.steps).toBe(3001);
  expect(await service.json(window("graph"))).toEqual(fresh);

  await sendSpans(service, [toolSpan("look", {}, "ok", { traceId, at: 4000 })]);
  await expect(service.json(window("opening"))).rejects.toThrow("EvalError");
});
