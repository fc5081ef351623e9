import { afterAll, beforeAll, expect, test } from "vitest";
import { SECRETS } from "../collector/src/testing/secrets.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { otlpSpan, refundRun, sendSpans } from "./support/spans.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

const headwater = (...args) => runHeadwater([...args, "--url", service.url]);
const post = (run, body) => service.fetch(`/api/v1/runs/${run}/annotations`, { method: "POST", body });
const listed = async (id) => (await service.json("/api/v1/runs")).runs.find((run) => run.id === id);

test("a corrected cause reaches the report, blame and the list", async () => {
  await sendSpans(service, refundRun("corrected"));
  const before = await listed("corrected");
  const done = await headwater(
    "annotate",
    "corrected",
    "get_policy",
    "--cause",
    "--note",
    "Out of date.",
    "--by",
    "kim",
  );
  expect(done.stdout).toMatch(/^kim, .* UTC, corrected the cause to event get_policy: Out of date\./);
  expect((await headwater("blame", "corrected")).stdout).toMatch(
    /Where a person says it began\n +Step 3 \(get_policy\)/,
  );
  expect(await listed("corrected")).toEqual({
    ...before,
    headline: expect.stringContaining("A person, kim, says"),
    incident: expect.not.stringContaining(before.incident),
  });
});

test("a note does not bring a lost run back to life", async () => {
  const attributes = {
    "headwater.kind": "run",
    "headwater.run.id": "lost",
    "headwater.announces": "00000000000000aa",
    "headwater.heartbeat_ms": 300,
  };
  await sendSpans(service, [otlpSpan({ seconds: 0, attributes })]);
  const status = async () => (await service.json("/api/v1/runs/lost/report")).run.status;
  await expect.poll(status, { timeout: 20_000 }).toBe("lost");
  const { receivedAt } = await listed("lost");
  expect((await post("lost", JSON.stringify({ by: "kim", note: "The host died." }))).status).toBe(200);
  expect(await status()).toBe("lost");
  expect(await listed("lost")).toMatchObject({ receivedAt });
});

test.each([
  ["refused", "{", 400, "must be JSON"],
  ["refused", '{"by":"kim"}', 400, "Give a cause, a score or a note"],
  ["refused", '{"by":"kim","score":7}', 400, "score"],
  ["refused", '{"by":"kim","note":"x","event":99}', 404, "No event has"],
  ["absent", '{"by":"kim","note":"x"}', 404, "No run"],
])("a bad annotation is refused: %s %s", async (run, body, status, words) => {
  await sendSpans(service, refundRun("refused"));
  expect(await (await post(run, body)).json()).toMatchObject({ status, detail: expect.stringContaining(words) });
  expect((await service.json("/api/v1/runs/refused/report")).annotations).toEqual([]);
});

test("an annotation is rejected in OTLP, and taken from a file", async () => {
  const span = otlpSpan();
  const { traceId } = span;
  await sendSpans(service, [span]);
  const pair = (key, stringValue) => ({ key, value: { stringValue } });
  const by = pair("headwater.annotation.by", "kim");
  const logRecords = [
    { traceId, timeUnixNano: "1", eventName: "headwater.annotation", attributes: [by] },
    { traceId, timeUnixNano: "2", eventName: "other", attributes: [by, pair("event.name", "headwater.annotation")] },
    { traceId, timeUnixNano: "3", eventName: "ordinary" },
  ];
  const body = JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
  const annotations = async () => (await service.json(`/api/v1/runs/${traceId}/report`)).annotations;

  expect(
    await service.json("/v1/logs", { method: "POST", headers: { "content-type": "application/json" }, body }),
  ).toEqual({
    partialSuccess: {
      rejectedLogRecords: "2",
      errorMessage: expect.stringContaining("logRecords[0] is an annotation"),
    },
  });
  expect(await annotations()).toEqual([]);
  await service.importFile("notes.json", body);
  expect(await annotations()).toHaveLength(2);
});

test("the reply to an annotation is what was stored", async () => {
  await sendSpans(service, refundRun("leaky"));
  const reply = await (await post("leaky", JSON.stringify({ by: "kim", note: `It used ${SECRETS.slack}` }))).json();
  expect(reply.note).toMatch(/^It used REDACTED_/);
  expect((await service.json("/api/v1/runs/leaky/report")).annotations).toEqual([reply]);
});
