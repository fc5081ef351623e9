import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { headwater as sdk } from "@headwater/sdk";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { analyze } from "../cli/src/library/analysis.ts";
import { createClient } from "../cli/src/library/client.ts";
import { parseRuns } from "../cli/src/library/parse-runs.ts";
import { logsRequest } from "../collector/src/testing/otlp.ts";
import { SECRETS } from "../collector/src/testing/secrets.ts";
import { scratchFolder } from "./support/process.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { otlpRequest, otlpSpan, refundRun, sendSpans, toolSpan } from "./support/spans.ts";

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
  expect(done.stdout).toMatch(
    /^kim \(name not verified\), .* UTC, corrected the cause to event get_policy: Out\sof\sdate\./,
  );
  expect((await headwater("blame", "corrected")).stdout).toMatch(
    /Where a person says it began\n +Step 3 \(get_policy\)/,
  );
  expect(await listed("corrected")).toEqual({
    ...before,
    headline: expect.stringContaining("A person, kim (name not verified), says"),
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

test("a file cannot say that someone who was signed in annotated, scored or erased a run", () => {
  const span = otlpSpan();
  const kim = "user https://sso.example.test 00u1 (Kim Lee)";
  const attributes = Object.entries({
    "headwater.annotation.by": "Kim Lee",
    "headwater.annotation.caller": kim,
    "headwater.erasure.what": "content",
    "headwater.erasure.by": kim,
    "headwater.erasure.reason": "",
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const logRecords = ["headwater.annotation", "gen_ai.evaluation.result", "headwater.erasure"].map((eventName) => ({
    ...{ traceId: span.traceId, timeUnixNano: "1", eventName, attributes },
  }));
  const [run] = parseRuns(
    `${otlpRequest([span])}\n${JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] })}`,
  );
  const { annotations, scores, gaps } = analyze(run).report();
  expect([...annotations, ...scores].map(({ caller }) => caller)).toEqual([undefined, undefined]);
  expect(gaps.find(({ message }) => message.includes("Kim Lee")).message).toContain("By a sender's word alone, not");
});

test("the reply to an annotation is what was stored", async () => {
  await sendSpans(service, refundRun("leaky"));
  const reply = await (await post("leaky", JSON.stringify({ by: "kim", note: `It used ${SECRETS.slack}` }))).json();
  expect(reply.note).toMatch(/^It used REDACTED_/);
  expect((await service.json("/api/v1/runs/leaky/report")).annotations).toEqual([reply]);
});

/** It breaks one check at each of its two calls. */
function brokeTwo(id, hour) {
  const root = otlpSpan({
    at: hour * 3600,
    seconds: 9,
    attributes: { "headwater.kind": "run", "headwater.run.id": id },
  });
  const under = (at) => ({ traceId: root.traceId, parentSpanId: root.spanId, at: hour * 3600 + at });
  const constraints = ["cancel", "refund"].map((tool) => ({ name: `Never ${tool}`, when: { tool: `${tool}_order` } }));
  const attributes = { "headwater.kind": "intent", "headwater.intent.contract": JSON.stringify({ constraints }) };
  const call = (tool, at, written) =>
    toolSpan(tool, {}, "ok", { ...under(at), attributes: { "headwater.writes": JSON.stringify([{ id: written }]) } });
  return [
    root,
    otlpSpan({ ...under(0), attributes }),
    call("cancel_order", 2, `order/${id}`),
    call("refund_order", 4, `card/${id}`),
  ];
}

test("a run that breaks two checks is in both incidents, and leaves the one whose finding is dismissed", async () => {
  const client = createClient({ url: service.url });
  await sendSpans(
    service,
    [1, 2, 9, 10].flatMap((hour) => brokeTwo(`two-${hour}`, hour)),
  );
  const incidents = async () => {
    const list = await client.incidents({ finding: "constraint-broken" });
    return { ...list, incidents: list.incidents.toSorted((a, b) => a.title.localeCompare(b.title)) };
  };
  await expect.poll(async () => (await incidents()).flagged, { timeout: 20_000 }).toBe(4);
  const [cancels, refunds] = (await incidents()).incidents;
  expect([cancels, refunds]).toMatchObject(
    ["cancel", "refund"].map((tool) => ({
      title: `Never ${tool} (${tool}_order)`,
      runs: 4,
      trend: "no-clear-change",
      examples: [10, 9, 2].map((hour) => ({
        runId: `two-${hour}`,
        headline: expect.stringContaining(`Never ${tool}`),
      })),
    })),
  );
  expect((await client.runs({ incident: refunds.id })).total).toBe(4);
  const radius = (await headwater("blast-radius", "--incident", refunds.id)).stdout;
  expect(radius).toMatch(/4 runs had this fault.*depend on it: 4.*They touched: card\/two-10, card\/two-9/s);
  expect(radius).not.toContain("cancel_order");

  const dismissed = await headwater("dismiss", "two-10", "refund_order", "--by", "kim", "--note", "Agreed.");
  expect(dismissed.stdout).toMatch(
    /^kim \(name not verified\), .* dismissed the finding constraint-broken "Never\srefund"/,
  );
  await client.annotate("two-9", { by: "lee", verdict: "confirmed", check: "Never refund" });
  await expect
    .poll(async () => (await incidents()).incidents, { timeout: 20_000 })
    .toMatchObject([{ runs: 4 }, { runs: 3, trackRecord: [{ findings: 4, confirmed: 1, dismissed: 1 }] }]);
  expect((await headwater("track-record")).stdout).toMatch(/4 +1 +1 +constraint-broken: Never refund/);

  await client.annotate("two-10", {
    by: "kim",
    verdict: "dismissed",
    event: "cancel_order",
    finding: "constraint-broken",
  });
  await expect.poll(async () => (await incidents()).flagged, { timeout: 20_000 }).toBe(3);
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const [file, bundle] = ["run.json", "bundle.json"].map((name) => join(folder.path, name));
  writeFileSync(file, await (await service.fetch("/api/v1/runs/two-10/export/otlp")).text());
  const analysed = await runHeadwater(["analyze", "--fail-on", "medium", file]);
  expect(analysed).toMatchObject({ status: 0, stdout: expect.stringMatching(/dismissed\s+by\s+kim/) });
  writeFileSync(bundle, await (await service.fetch("/api/v1/runs/two-10/bundle")).text());
  expect(JSON.parse((await runHeadwater(["audit", "verify", "--json", bundle])).stdout).report).toBe("same");
});

test("scores come by the SDK, OTLP, the API and the command, and are no steps or signs of life", async () => {
  const client = createClient({ url: service.url });
  const hw = sdk({ service: "shop", url: service.url });
  hw.run({ name: "scored", id: "scored" }, (run) => {
    const order = hw.tool("get_order", () => ({ id: 7 }))();
    hw.score({ name: "of_step", value: 0, step: order });
    run.score({ name: "during", score: true });
  });
  await hw.shutdown();
  await expect.poll(() => listed("scored"), { timeout: 20_000 }).toMatchObject({ status: "completed" });
  const before = await listed("scored");
  expect(before).toMatchObject({ hasLowScore: false, counts: { steps: 1, gaps: 0 } });

  const [traceId] = before.traceIds;
  const later = sdk({ service: "site", url: service.url, capture: "none" });
  later.score({ run: "scored", name: "by_id", label: "thumbs_down", explanation: "Ann was cross." });
  later.score({ run: traceId, name: "by_trace", score: 0.9 });
  later.score({ run: "not yet", name: "early", score: 1 });
  await later.shutdown();
  const attributes = [{ key: "gen_ai.evaluation.name", value: { stringValue: "by_log" } }];
  const body = JSON.stringify(
    logsRequest({ traceId, timeUnixNano: "1", eventName: "gen_ai.evaluation.result", attributes }),
  );
  await service.json("/v1/logs", { method: "POST", headers: { "content-type": "application/json" }, body });
  const stored = await client.score(traceId, { name: "by_api", value: 4, explanation: `It used ${SECRETS.slack}` });
  expect((await headwater("score", "scored", "get_order", "--score", "false")).stdout).toContain(
    "outcome: false (low)",
  );

  const { scores, events } = await client.report("scored");
  const order = events.find(({ name }) => name === "get_order").id;
  expect(Object.fromEntries(scores.map(({ name, isLow, event }) => [name, [isLow, event]]))).toEqual({
    ...Object.fromEntries(["during", "by_trace", "by_log", "by_api"].map((name) => [name, [false, undefined]])),
    of_step: [false, order],
    by_id: [true, undefined],
    outcome: [true, order],
  });
  expect(scores).toContainEqual(stored);
  expect(scores.flatMap(({ name, caller }) => (caller ? `${name} ${caller}` : []))).toEqual([
    "by_api loopback",
    "outcome loopback",
  ]);
  expect(JSON.stringify(scores)).not.toContain("Ann");
  await expect
    .poll(async () => (await client.runs({ lowScore: true })).runs, { timeout: 20_000 })
    .toEqual([{ ...before, hasLowScore: true }]);
  expect(await listed("not yet")).toMatchObject({ status: "unknown", receivedAt: expect.stringMatching(/^\d{19}$/) });
  await expect(client.score("scored", { name: "stars", score: 4 })).rejects.toThrow("score");
});
