import { cpSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { HEADWATER } from "./support/process.ts";
import { startService } from "./support/service.ts";
import { newTraceId, otlpSpan, sendSpans, toolSpan } from "./support/spans.ts";

const PATIENTLY = { timeout: 30_000 };

/** The real worker, but for three runs: one's analysis throws, one ends its thread, and one never ends. */
const FAULTY_WORKER = `
  import * as real from "./real-worker.js";
  function spoil(subject) {
    const { id } = subject.run;
    if (id === "crashes") process.exit(1);
    if (id.startsWith("hangs")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    return id === "throws" ? { ...subject, run: { ...subject.run, get id() { throw new Error("too odd"); } } } : subject;
  }
  export const summarise = (task) => real.summarise({ ...task, subjects: task.subjects.map(spoil) });
  export const ask = (task) => real.ask({ ...task, subject: spoil(task.subject) });
`;

function copyOfBuild(context) {
  const folder = mkdtempSync(join(tmpdir(), "headwater-build-"));
  context.onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(dirname(HEADWATER), join(folder, "dist"), { recursive: true });
  for (const name of ["node_modules", "package.json"]) symlinkSync(join(HEADWATER, "../..", name), join(folder, name));
  return (name) => join(folder, "dist", name);
}

const inRun = (id, attributes = {}, rest = {}) =>
  otlpSpan({ attributes: { "headwater.run.id": id, ...attributes }, ...rest });
const statuses = async (service) =>
  Object.fromEntries((await service.json("/api/v1/runs")).runs.map((run) => [run.id, run.status]));

test("a run that cannot be analysed is listed, says so, holds up no other, and is tried again", async (context) => {
  const built = copyOfBuild(context);
  renameSync(built("analysis-worker.js"), built("real-worker.js"));
  writeFileSync(built("analysis-worker.js"), FAULTY_WORKER);
  const service = await startService({ command: built("headwater.js") });
  context.onTestFinished(() => service.stop());

  await sendSpans(service, [inRun("throws"), inRun("crashes"), inRun("fine")]);
  await expect
    .poll(() => statuses(service), PATIENTLY)
    .toEqual({ throws: "unknown", crashes: "unknown", fine: "completed" });
  expect((await service.json("/api/v1/runs?text=throws")).runs[0].headline).toMatch(/could not be analysed.*too odd/);
  const refusal = await service.fetch("/api/v1/runs/throws/report");
  expect(await refusal.json()).toMatchObject({ status: 500, detail: expect.stringContaining("too odd") });
  expect((await service.fetch("/api/v1/runs/crashes/report")).status).toBe(500);

  await sendSpans(service, [inRun("hangs")]);
  expect(await statuses(service)).not.toHaveProperty("hangs");
  await sendSpans(service, [inRun("later")]);
  await expect.poll(() => statuses(service), PATIENTLY).toHaveProperty("later");
  expect((await service.json("/api/v1/runs/fine/report")).run.id).toBe("fine");

  expect((await service.kill("SIGTERM")).status).toBe(0);
  renameSync(built("real-worker.js"), built("analysis-worker.js"));
  await service.start();
  await expect.poll(async () => Object.values(await statuses(service)), PATIENTLY).toEqual(Array(5).fill("completed"));
});

test("large runs that take for ever hold up no small one, however many they are", async (context) => {
  const built = copyOfBuild(context);
  renameSync(built("analysis-worker.js"), built("real-worker.js"));
  writeFileSync(built("analysis-worker.js"), FAULTY_WORKER);
  const service = await startService({ command: built("headwater.js") });
  context.onTestFinished(() => service.stop());
  const large = (id, traceId = newTraceId()) => Array.from({ length: 3001 }, () => inRun(id, {}, { traceId }));
  await sendSpans(service, [...large("hangs 1"), ...large("hangs 2"), ...large("hangs 3"), inRun("first")]);
  await expect.poll(() => statuses(service), PATIENTLY).toEqual({ first: "completed" });
  await sendSpans(service, [inRun("second")]);
  await expect.poll(() => statuses(service), PATIENTLY).toEqual({ first: "completed", second: "completed" });
});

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
  const built = copyOfBuild(context);
  const service = await startService({ command: built("headwater.js") });
  context.onTestFinished(() => service.stop());
  const traceId = newTraceId();
  const steps = Array.from({ length: 3001 }, (_, at) => toolSpan("look", { at }, "ok", { traceId, at }));
  await sendSpans(service, steps);
  await expect.poll(() => statuses(service), PATIENTLY).toHaveProperty(traceId);
  const window = (name) => `/api/ui/runs/${traceId}/${name}`;
  const fresh = await service.json(window("graph?context=false"));

  await service.kill("SIGTERM");
  const refuse = `() => { throw new Error("asked to analyse"); }`;
  writeFileSync(built("analysis-worker.js"), `export const ask = ${refuse}; export const summarise = ${refuse};`);
  await service.start();
  expect((await service.json(window("opening"))).totals.steps).toBe(3001);
  expect(await service.json(window("graph"))).toEqual(fresh);

  await sendSpans(service, [toolSpan("look", {}, "ok", { traceId, at: 4000 })]);
  await expect(service.json(window("opening"))).rejects.toThrow("asked to analyse");
});
