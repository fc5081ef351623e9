import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { newDatabase } from "../../store/src/testing/temporary-store.ts";
import { runHeadwater, startService } from "../support/service.ts";
import { otlpSpan, refundRun, sendSpans, toolSpan } from "../support/spans.ts";
import { PATIENTLY } from "./deployment.ts";

/** Enough runs that each shard has some, with a file that passes from each to the next. */
const SHIFTS = Array.from({ length: 16 }, (_, shift) => {
  const version = `v${shift % 2}`;
  const error = shift % 3 === 0 ? { code: 2, message: "Gateway timed out" } : undefined;
  const attributes = {
    "headwater.kind": "run",
    "headwater.run.id": `shift-${shift}`,
    "headwater.actor": "clerk",
    "headwater.task": `task-${shift >> 2}`,
  };
  const root = otlpSpan({ at: 100 * shift, seconds: 60, attributes, status: error });
  const ledger = (access, at) => ({
    [`headwater.${access}`]: JSON.stringify([{ id: "file:ledger", version: `${at}` }]),
  });
  const step = (at, rest) => ({ traceId: root.traceId, parentSpanId: root.spanId, at: 100 * shift + at, ...rest });
  const spans = [
    root,
    toolSpan("get_ledger", {}, { total: 318.25 }, step(1, { attributes: ledger("reads", shift) })),
    toolSpan("write_ledger", { total: 318.25 }, "ok", step(3, { attributes: ledger("writes", shift + 1) })),
    toolSpan("charge_card", { total: 318.25 }, "", step(5, { status: error })),
  ];
  const resource = { attributes: [{ key: "service.version", value: { stringValue: version } }] };
  return { resource, scopeSpans: [{ spans }] };
});

const QUESTIONS = [
  "runs",
  "runs?tool=charge*&resource=ledger&text=gateway&limit=3",
  "runs/refund/report",
  "runs/shift-3/report",
  "runs/shift-5/resource-edges",
  "facets",
  "facets?tool=charge_card&status=failed",
  "steps?agent=clerk&effect=true",
  "incidents",
  "blast-radius?resource=ledger&version=4",
  "blast-radius?value=318.25",
  "../ui/cohorts",
  "compare?by=version&a=v0&b=v1",
  "survival",
  "scorecard",
];

/** Each answer, once all runs have been analysed. */
async function answers(service) {
  await expect.poll(async () => (await service.json("/api/v1/runs")).total, PATIENTLY).toBe(SHIFTS.length + 1);
  const all = {};
  for (const question of QUESTIONS) {
    // Sums are taken in the order in which rows are read.
    const rounded = (_key, value) => (typeof value === "number" ? Number(value.toPrecision(12)) : value);
    const response = await service.fetch(`/api/v1/${question}`);
    all[question] = JSON.parse(await response.text(), rounded);
    expect(response.status, `${question}: ${all[question].detail}`).toBe(200);
  }
  return all;
}

test("a store gives the same answers embedded, on a server, and embedded again", async () => {
  const folder = mkdtempSync(join(tmpdir(), "headwater-moving-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [out, back, onServer, last, checkpoint] = ["out", "back", "server", "last", "checkpoint"].map((name) =>
    join(folder, name),
  );
  const serve = async (args = []) => {
    const service = await startService({ args });
    onTestFinished(() => service.stop());
    return service;
  };
  const succeed = async (...args) => {
    const result = await runHeadwater(args);
    expect(result).toMatchObject({ status: 0 });
    return result;
  };
  const { url, database, cluster } = newDatabase();
  const remote = ["--data", onServer, "--clickhouse-url", url, "--clickhouse-database", database];
  if (cluster) remote.push("--clickhouse-cluster", cluster);

  const first = await serve();
  await sendSpans(first, refundRun("refund"));
  await first.importFile("shifts.json", JSON.stringify({ resourceSpans: SHIFTS }));
  const expected = await answers(first);
  expect(expected["runs/shift-5/resource-edges"]).toMatchObject({ incoming: [{}], outgoing: [{}] });
  expect(expected["blast-radius?resource=ledger&version=4"].total).toBe(1);
  expect(expected.incidents.failed).toBeGreaterThan(5);
  const locked = await runHeadwater(["backup", out, "--data", first.dataDir]);
  expect(locked).toMatchObject({ status: 2, stderr: expect.stringContaining("locked while its server runs") });
  expect(existsSync(out)).toBe(false);
  await succeed("audit", "checkpoint", "--out", checkpoint, "--url", first.url);
  await first.kill("SIGTERM");
  expect((await succeed("backup", out, "--data", first.dataDir)).stderr).toContain("is the store's secret");
  expect(statSync(join(out, "secret")).mode & 0o777).toBe(0o600);

  await succeed("restore", out, ...remote);
  const second = await serve(remote);
  expect(await answers(second)).toEqual(expected);
  await expect.poll(async () => (await second.json("/api/v1/audit/records")).counts.unsealed, PATIENTLY).toBe(0);
  await succeed("audit", "rotate", "--url", second.url);
  await succeed("audit", "check", "--checkpoint", checkpoint, "--url", second.url);
  await succeed("backup", back, ...remote);

  await succeed("restore", back, "--data", last);
  expect(await answers(await serve(["--data", last]))).toEqual(expected);
  expect(readFileSync(join(last, "secret"))).toEqual(readFileSync(join(first.dataDir, "secret")));
});
