// Whatever one run does to its analysis, the server and the other runs go on.
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { faultyBuild } from "./support/faulty-worker.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { newTraceId, otlpSpan, sendSpans, toolSpan } from "./support/spans.ts";

const MIB = 2 ** 20;
const PATIENTLY = { timeout: 45_000 };

async function started(options) {
  const service = await startService(options);
  onTestFinished(() => service.stop());
  return service;
}

const inRun = (id, rest = {}) => otlpSpan({ attributes: { "headwater.kind": "run", "headwater.run.id": id }, ...rest });
const listed = async (service, field = "status") =>
  Object.fromEntries((await service.json("/api/v1/runs")).runs.map((run) => [run.id, run[field]]));
const ask = async (service, id, what = "report") => (await service.fetch(`/api/v1/runs/${id}/${what}`)).json();
const refusal = (flag) => ({ status: 413, detail: expect.stringContaining(flag) });

test("a fault in one run's analysis is shown, logs none of its text, and is tried again at the next start", async () => {
  const { command, mend } = faultyBuild();
  const service = await started({ command });
  await sendSpans(service, [inRun("throws", { name: "private words" }), inRun("crashes"), inRun("fine")]);
  await expect
    .poll(() => listed(service), PATIENTLY)
    .toEqual({ throws: "unknown", crashes: "unknown", fine: "completed" });
  expect((await listed(service, "headline")).throws).toMatch(/could not be analysed.*TypeError/);
  expect(await ask(service, "throws")).toMatchObject({ status: 500, detail: expect.stringContaining("TypeError") });
  expect(await ask(service, "crashes")).toMatchObject({ status: 500 });

  const { status, stderr } = await service.kill("SIGTERM");
  expect(status).toBe(0);
  expect(stderr).toContain("analysis-worker.js");
  expect(stderr).not.toContain("private words");
  mend();
  await service.start();
  await expect.poll(async () => Object.values(await listed(service)), PATIENTLY).toEqual(Array(3).fill("completed"));
});

test("a run over a cap is marked, and is not tried again until the caps change", async () => {
  const { command, tries, mend } = faultyBuild();
  const env = { HEADWATER_MAX_ANALYSIS_MEMORY_BYTES: `${192 * MIB}`, HEADWATER_MAX_ANALYSIS_SECONDS: "1" };
  const service = await started({ command, env });
  const memory = "--max-analysis-memory-bytes";
  const flags = { hangs: "--max-analysis-seconds", "fills buffers": memory, "fills the heap": memory };
  const ids = Object.keys(flags);
  const marked = Object.fromEntries(ids.map((id) => [id, expect.stringContaining(flags[id])]));
  await sendSpans(
    service,
    ["before", ...ids, "after"].map((id) => inRun(id)),
  );
  await expect.poll(() => listed(service, "headline"), PATIENTLY).toMatchObject(marked);
  expect(await listed(service)).toMatchObject({ before: "completed", hangs: "unknown", after: "completed" });
  const unanalysed = async (query) => (await service.json(`/api/v1/${query}`)).unanalysedRuns;
  const queries = ["steps?effect=true", "blast-radius?tool=pay", "steps?run=hangs", "steps?run=after"];
  expect(await Promise.all([...queries, "steps?since=2200-01-01"].map(unanalysed))).toEqual([3, 3, 1, 0, 0]);
  expect(await (await service.fetch("/api/v1/steps.csv")).text()).toMatch(/gap: not-analysed.*3 runs/);
  const told = async (command) => (await runHeadwater([command, "--url", service.url])).stdout;
  expect(await told("steps")).toContain("3 runs that may be in this range could not be analysed");
  expect(await told("runs")).toContain("hangs (unknown)");
  const triesAtFirst = ids.map(tries);

  await sendSpans(service, [inRun("hangs")]);
  await expect.poll(async () => (await listed(service, "traceIds")).hangs, PATIENTLY).toHaveLength(2);
  expect((await service.kill()).stderr).not.toContain("FATAL");
  await service.start();
  await sendSpans(service, [inRun("fills buffers")]);
  await expect.poll(async () => (await listed(service, "traceIds"))["fills buffers"], PATIENTLY).toHaveLength(2);
  for (const id of ids)
    for (const what of ["report", "export/prov", "bundle"])
      expect(await ask(service, id, what)).toMatchObject(refusal(flags[id]));
  expect((await ask(service, "hangs", "export/otlp")).resourceSpans).not.toEqual([]);
  // A new server learns in a quick process that a run which has grown is heavy.
  expect(ids.map((id, at) => tries(id) - triesAtFirst[at])).toEqual([0, 1, 0]);

  await service.kill();
  mend();
  env.HEADWATER_MAX_ANALYSIS_SECONDS = "2";
  await service.start();
  await expect.poll(async () => Object.values(await listed(service)), PATIENTLY).toEqual(Array(5).fill("completed"));
});

test("runs that take for ever hold up no summary or question, and their processes end with the server", async () => {
  const { command } = faultyBuild();
  const secret = "0123456789abcdef".repeat(4);
  const service = await started({ command, args: ["--max-list-wait-seconds", "3"], env: { HEADWATER_SECRET: secret } });
  const large = (id, traceId = newTraceId()) => Array.from({ length: 3001 }, () => inRun(id, { traceId }));
  await sendSpans(service, [inRun("hangs 1"), inRun("hangs 2"), inRun("first")]);
  for (let times = 0; times < 3; times++) ask(service, "hangs 1").catch(() => {});
  await expect.poll(() => listed(service), PATIENTLY).toEqual({ first: "completed" });
  await sendSpans(service, [inRun("second"), ...large("long")]);
  await expect
    .poll(() => listed(service), PATIENTLY)
    .toEqual({ first: "completed", second: "completed", long: "completed" });
  for (const id of ["second", "long"]) expect((await ask(service, id)).run.id).toBe(id);

  if (process.platform !== "linux") return;
  const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const groupOf = (pid) => proc(pid, "stat").split(") ")[1].split(" ")[2];
  const children = proc(service.pid(), `task/${service.pid()}/children`).trim().split(" ");
  expect(children.length).toBeGreaterThan(3);
  for (const pid of children) {
    const open = () => readdirSync(`/proc/${pid}/fd`).map((fd) => linkOf(`/proc/${pid}/fd/${fd}`));
    await expect.poll(() => open().join(), PATIENTLY).not.toContain(service.dataDir);
    expect(proc(pid, "environ") + proc(pid, "cmdline")).not.toContain(secret);
    expect(proc(pid, "limits")).toMatch(/Max core file size +0 +0/);
    expect(groupOf(pid)).not.toBe(groupOf(service.pid()));
  }
  await service.kill("SIGKILL");
  const isRunning = (pid) => existsSync(`/proc/${pid}`) && !proc(pid, "stat").includes(") Z ");
  await expect.poll(() => children.filter(isRunning), PATIENTLY).toEqual([]);
});

/** A busy process opens and closes files while it is looked at. */
function linkOf(path) {
  try {
    return readlinkSync(path);
  } catch {
    return "";
  }
}

test("a small server outlasts huge logs and a huge upload, and can still seal and erase them", {
  timeout: 240_000,
}, async () => {
  const service = await started({
    args: ["--max-analysis-memory-bytes", `${160 * MIB}`],
    env: { NODE_OPTIONS: "--max-old-space-size=128" },
  });
  const traceId = newTraceId();
  const log = "✓ compiled\n".repeat(300_000);
  for (let at = 0; at < 12; at++) await sendSpans(service, [toolSpan("make", { at }, log, { traceId, at })]);
  const flag = "--max-analysis-memory-bytes";
  await expect.poll(async () => (await listed(service, "headline"))[traceId], PATIENTLY).toContain(flag);
  for (const what of ["report", "export/otlp", "export/otlp", "bundle"])
    expect(await ask(service, traceId, what)).toMatchObject(refusal(flag));
  const body = `[${"[{}],".repeat(1_300_000)}0]`;
  expect(await (await service.fetch("/api/v1/import", { method: "POST", body })).json()).toMatchObject(refusal(flag));

  const erase = (request) =>
    service.json("/api/v1/erasures", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(request),
    });
  expect(await service.json("/api/v1/audit/records")).toMatchObject({ counts: { sealed: 12 }, problems: [] });
  expect(await erase({ subject: "kim@example.com" })).toMatchObject({ runs: 0 });
  expect(await erase({ run: traceId, confirm: true })).toMatchObject({ content: 12 });
  await expect.poll(() => listed(service), PATIENTLY).toEqual({ [traceId]: "completed" });
});
