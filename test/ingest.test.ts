import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { AIRLINE, realTraces } from "./support/real-traces.ts";
import { startService } from "./support/service.ts";
import { otlpRequest, otlpSpan, refundRun, sendSpans, spanIdsOf } from "./support/spans.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

const report = (from, id) => from.json(`/api/v1/runs/${encodeURIComponent(id)}/report`);
const post = (path, body, headers = {}) =>
  service.fetch(path, { method: "POST", body, headers: { "content-type": "application/json", ...headers } });

test("shuffling, splitting and repeating a run's batches gives the same report and the same list", async (context) => {
  const orderly = await startService();
  context.onTestFinished(() => orderly.stop());
  const disorderly = await startService();
  context.onTestFinished(() => disorderly.stop());

  const all = refundRun("").map((_, index) => index);
  const deliveries = fc
    .array(fc.constantFrom(...all), { maxLength: 8 })
    .chain((repeats) => fc.shuffledSubarray([...all, ...repeats], { minLength: all.length + repeats.length }))
    .chain((order) => fc.tuple(...order.map((index) => fc.record({ index: fc.constant(index), cut: fc.boolean() }))));
  let count = 0;
  const property = fc.asyncProperty(deliveries, async (order) => {
    const runId = `run ${count++}`;
    const spans = refundRun(runId);
    await sendSpans(orderly, spans);

    let batch = [];
    for (const { index, cut } of order) {
      batch.push(spans[index]);
      if (!cut) continue;
      await sendSpans(disorderly, batch);
      // Questions along the way leave cached analyses and listed runs behind, which must not linger.
      expect(spanIdsOf(await report(disorderly, batch[0].traceId))).toContain(batch[0].spanId);
      if (index % 2 === 0) await disorderly.json("/api/v1/runs");
      batch = [];
    }
    await sendSpans(disorderly, batch);

    const expected = await report(orderly, runId);
    expect(spanIdsOf(expected)).toHaveLength(spans.length);
    expect(await report(disorderly, runId)).toEqual(expected);
  });
  await fc.assert(property, { seed: 7, numRuns: 8 });

  const list = async (from) => (await from.json("/api/v1/runs")).runs.map(({ receivedAt: _, ...run }) => run);
  expect(await list(orderly)).toHaveLength(count);
  expect(await list(disorderly)).toEqual(await list(orderly));
});

test("a late key merges traces: the old runs leave the list, and their ids still resolve", async () => {
  const [one, two] = [otlpSpan({ attributes: { "session.id": "late session" } }), otlpSpan()];
  const listed = async () =>
    (await service.json("/api/v1/runs")).runs
      .filter((run) => run.traceIds.includes(one.traceId) || run.traceIds.includes(two.traceId))
      .map((run) => run.id);
  await sendSpans(service, [one, two]);
  expect((await listed()).sort()).toEqual([two.traceId, "late session"]);

  const attributes = { "headwater.run.id": "merged" };
  await sendSpans(service, [
    otlpSpan({ traceId: one.traceId, attributes }),
    otlpSpan({ traceId: two.traceId, attributes }),
  ]);
  expect(await listed()).toEqual(["merged"]);
  for (const old of ["late session", two.traceId]) expect((await report(service, old)).run.id).toBe("merged");
});

test("malformed input gets a 400 that names the field or line", async () => {
  const otlp = await post("/v1/traces", JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: 7 }] }] }));
  expect(otlp.status).toBe(400);
  expect(await otlp.text()).toContain("resourceSpans[0].scopeSpans[0].spans");

  const line = otlpRequest([otlpSpan()]);
  const file = await post("/api/v1/import?name=broken.jsonl", `${line}\n{"resourceSpans": oops}\n${line}\n`);
  expect(file.status).toBe(400);
  expect((await file.json()).detail).toMatch(/broken\.jsonl.*line 2/i);
});

test("an upload over the limit gets a 413, judged after decompression", async () => {
  const response = await post("/api/v1/import", gzipSync(Buffer.alloc(65 * 2 ** 20, " ")), {
    "content-encoding": "gzip",
  });
  expect(response.status).toBe(413);
  expect((await response.json()).detail).toContain("64 MiB");
});

test("importing a file again, under any name, changes nothing", async () => {
  const file = otlpRequest(refundRun("imported"));
  expect(await service.importFile("a.json", file)).toMatchObject({ runIds: ["imported"], records: 6, newRecords: 6 });
  const before = await service.json("/api/v1/runs");
  expect(before.runs.map((run) => run.id)).toContain("imported");
  expect(await service.importFile("b.json", file)).toMatchObject({ runIds: ["imported"], records: 6, newRecords: 0 });
  expect(await service.json("/api/v1/runs")).toEqual(before);
});

test("the airline transcripts give 96 runs, and a second import changes nothing", async (context) => {
  const airline = readFileSync(realTraces(context, AIRLINE));
  const own = await startService();
  context.onTestFinished(() => own.stop());

  const first = await own.importFile("tau-airline.json", airline);
  const list = await own.json("/api/v1/runs?limit=1000");
  expect(first.runIds).toHaveLength(96);
  expect(list.runs.map((run) => run.id)).toEqual(first.runIds);
  expect(list.runs.filter((run) => run.status === "unknown")).toEqual([]);
  const sample = await report(own, first.runIds[0]);

  await own.kill("SIGTERM");
  await own.start();
  expect(await own.importFile("tau-airline.json", airline)).toEqual({ ...first, newRecords: 0 });
  expect(await own.json("/api/v1/runs?limit=1000")).toEqual(list);
  expect(await report(own, first.runIds[0])).toEqual(sample);
  expect((await (await own.fetch("/metrics")).text()).match(/^headwater_analyses_total.*/gm)).toEqual([
    'headwater_analyses_total{result="ok"} 0',
    'headwater_analyses_total{result="failed"} 0',
  ]);
});
