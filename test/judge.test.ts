import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { metric } from "./support/metric.ts";
import { filesHolding, newMarker } from "./support/on-disk.ts";
import { jsonLines, scratchFolder } from "./support/process.ts";
import { mcpRequest } from "./support/route-examples.ts";
import { EARLY_REFUND, earlyRefund, judgeEnv, scriptedModel } from "./support/scripted-model.ts";
import { runHeadwater, startService } from "./support/service.ts";

const folder = scratchFolder();
let model: Awaited<ReturnType<typeof scriptedModel>>;
beforeAll(async () => {
  model = await scriptedModel();
});
afterAll(() => {
  model.stop();
  folder.remove();
});
beforeEach(() => {
  model.requests.length = 0;
  model.answer = () => ({ faults: [EARLY_REFUND], cause: CAUSE });
});

const CAUSE = { ...EARLY_REFUND.at, reason: "It refunded too early.", confidence: 0.9 };
const cli = (...args) => runHeadwater(args, { env: judgeEnv(model) });
function saved(name, content) {
  writeFileSync(join(folder.path, name), typeof content === "string" ? content : JSON.stringify(content));
  return join(folder.path, name);
}

describe("in the command", () => {
  test("analyze asks only with --judge, sends no secret, and asks once for the same run", async () => {
    const secret = `ghp_${"a1B2c3".repeat(6)}`;
    const file = saved("secret.json", earlyRefund("ORD-4471", `My token is ${secret}. Refund`));
    expect(JSON.parse((await cli("analyze", "--json", file)).stdout).review).toBeNull();
    const flags = ["--judge", "--judge-cache", join(folder.path, "cache")];
    const first = await cli("analyze", ...flags, "--fail-on", "high", "--json", file);
    expect([first.status, JSON.parse(first.stdout).findings[0].basis]).toEqual([1, "model"]);
    const { stdout } = await cli("analyze", ...flags, file);
    expect(stdout).toMatch(
      /\(high, model\).*Step 1: “Refund only delivered orders”.*The judge scripted found 1 fault/s,
    );
    expect([model.requests.length, readdirSync(flags[2]).length]).toEqual([1, 1]);
    expect(model.requests[0].text).toMatch(/My token is REDACTED_/);
  });

  test("a run that the judge fails on is reported as it was, and is not taken for fine", async () => {
    model.answer = ({ text }) => (text.includes("ORD-1111") ? "Looks good to me!" : { faults: [] });
    const files = ["ORD-1111", "ORD-2222"].map((order) => saved(`${order}.json`, earlyRefund(order)));
    const { status, stdout, stderr } = await cli("analyze", "--judge", "--fail-on", "high", "--json", ...files);
    expect([status, jsonLines(stdout).map(({ review }) => review?.faults)]).toEqual([1, [undefined, 0]]);
    expect(stderr).toMatch(/is not reviewed.*did not review 1 of 2 runs/s);

    const blamed = await cli("blame", files[0], "--failed", "--judge");
    expect(blamed).toMatchObject({ status: 1, stdout: expect.stringContaining("Where to look first") });
  });

  test("a drafted policy is a file that analyze takes", async () => {
    const when = { tool: ["refund_order"], if: "ok && known(args.order).status != 'delivered'" };
    const constraints = [{ name: "Refunds early\n- effects: {}", source: "Refund only delivered orders", when }];
    model.answer = () => ({ goals: [{ name: "Serve customers", source: "You are a shop's clerk" }], constraints });
    const file = saved("early.json", earlyRefund());
    const { stdout } = await cli("policy", "draft", file);
    expect(stdout).toMatch(/# From: You are a shop's clerk.*called in 1 run. It is broken in 1/s);
    const { findings } = JSON.parse(
      (await cli("analyze", "--json", "--policy", saved("policy.yaml", stdout), file)).stdout,
    );
    expect(findings[0]).toMatchObject({ basis: "policy", check: "Refunds early - effects: {}" });
  });
});

describe("on a server", () => {
  let service: Awaited<ReturnType<typeof startService>>;
  const flags = (tokens) => [
    "--judge",
    "--judge-quiet-seconds",
    "0",
    "--judge-sample",
    "0",
    "--judge-daily-tokens",
    tokens,
  ];
  const args = flags("100000");
  beforeAll(async () => {
    service = await startService({ args, env: judgeEnv(model) });
  });
  afterAll(() => service.stop());

  const post = (path, body = {}) => service.fetch(`/api/v1/${path}`, { method: "POST", body: JSON.stringify(body) });
  const add = async (run) => (await service.importFile("run.json", JSON.stringify(run))).runIds[0];
  const report = (run) => service.json(`/api/v1/runs/${run}/report`);
  const reviewed = (run) => vi.waitUntil(async () => (await report(run)).review, { timeout: 45_000, interval: 250 });
  let quiet = "";

  test("it reviews what a failure or a low score points at, and files a fault under a known incident", async () => {
    expect(service.stderr().replace(/\s+/g, " ")).toContain(`go to the model scripted at ${model.url}`);
    quiet = await add(earlyRefund("ORD-1000"));
    const failed = await add({ reward: 0, messages: earlyRefund("ORD-1001") });
    expect(await reviewed(failed)).toMatchObject({ chosen: "pointed", rate: 1, faults: 1 });
    expect((await report(failed)).attribution).toMatchObject({ judgedBy: "scripted", verdict: "likely-cause" });

    model.answer = ({ system }) =>
      system.startsWith("You file")
        ? { incidents: [1] }
        : { faults: [{ ...EARLY_REFUND, title: "Pays back too soon" }] };
    const disliked = await add(earlyRefund("ORD-1002"));
    await post(`runs/${disliked}/scores`, { name: "thumbs", score: 0 });
    await reviewed(disliked);
    const asked = { method: "POST", ...mcpRequest("tools/call", { name: "get_run", arguments: { run: disliked } }) };
    expect(JSON.parse((await service.json("/mcp", asked)).result.content[0].text.split("\n")[1]).data).toMatchObject({
      verdict: "The trace shows no failure, but see its findings.",
      scores: [{ name: "thumbs", score: 0, isLow: true }],
    });
    expect(await service.json(`/api/v1/runs/${disliked}/why`)).toMatchObject({
      summary: expect.stringMatching(/^Step 6 .* The judge scripted faults .* That is a model's opinion\./),
      findings: { statements: [{ text: expect.stringContaining("a model's opinion)"), inferred: true }] },
    });
    expect((await service.json("/api/v1/incidents")).incidents).toMatchObject([{ title: EARLY_REFUND.title, runs: 2 }]);
    expect((await report(quiet)).review).toBeNull();
    expect(await service.json("/api/v1/reviews")).toMatchObject({
      judge: { tokensToday: 3 * 750 },
      pointed: { runs: 2, reviewed: 2, faulted: 2 },
      sampled: { runs: 1, reviewed: 0 },
      estimatedFaulted: null,
    });
    expect(await metric(service, 'headwater_judge_tokens_total{kind="input"}')).toBe(3 * 700);
  });

  test("blame and policy draft take a stored run", async () => {
    const blamed = JSON.parse(
      (await cli("blame", quiet, "--failed", "--judge", "--json", "--url", service.url)).stdout,
    );
    const event = blamed.events.find(({ step }) => step === 6).id;
    expect(blamed.judge).toEqual({ model: "scripted", event, reason: CAUSE.reason });
    expect(blamed.attribution.suspects[0].event).toBe(event);
    model.answer = () => ({ constraints: [] });
    expect((await cli("policy", "draft", "--url", service.url)).stderr).toContain("of 3 runs");
  });

  test("a review on request is paid for once, is sealed, and goes with any erasure in its run", async () => {
    const [subject, remark] = [newMarker(), newMarker()];
    const run = await add(earlyRefund("ORD-1003", `I am ${subject}. Refund`));
    model.answer = () => ({ faults: [{ ...EARLY_REFUND, reason: `It says ${remark}.` }] });
    const byMcp = { method: "POST", ...mcpRequest("tools/call", { name: "review_run", arguments: { run } }) };
    expect((await service.json("/mcp", byMcp)).result.content[0].text).toContain("found 1 fault");
    expect(await (await post(`runs/${run}/review`)).json()).toMatchObject({ chosen: "asked", faults: 1 });
    expect(model.requests.length).toBe(1);

    const bundle = saved("run.bundle.json", await (await service.fetch(`/api/v1/runs/${run}/bundle`)).text());
    const page = await (await service.fetch(`/api/v1/runs/${run}/bundle?format=html`)).text();
    expect(page).toMatch(/<li>[^<]*It quotes step 1 [^<]*“Refund only delivered orders”/);
    const verified = await cli("audit", "verify", bundle, "--json");
    expect([verified.status, verified.stdout]).toEqual([0, expect.not.stringContaining("could not")]);
    expect(filesHolding(folder.path, remark)).toEqual(["run.bundle.json"]);

    expect((await post("erasures", { subject, confirm: true })).status).toBe(200);
    expect((await report(run)).review).toMatchObject({ model: "scripted", faults: null });
    expect(filesHolding(service.dataDir, remark)).toEqual([]);
    expect((await service.json("/api/v1/audit/records")).problems).toEqual([]);
  });

  test("an opinion that comes after its run was erased is not stored, and a slow judge holds up no import", async () => {
    const remark = newMarker();
    const run = await add(earlyRefund("ORD-1004"));
    model.answer = async () => {
      await add(earlyRefund("ORD-1005"));
      await post("erasures", { run, confirm: true });
      return { faults: [{ ...EARLY_REFUND, reason: remark }] };
    };
    expect((await post(`runs/${run}/review`)).status).toBe(409);
    expect(filesHolding(service.dataDir, remark)).toEqual([]);
  });

  test("a run waits out an endpoint that is down, and the day's budget outlasts a restart", async () => {
    model.answer = () => (model.requests.length <= 3 ? { status: 503, body: "" } : { faults: [] });
    expect(await reviewed(await add({ reward: 0, messages: earlyRefund("ORD-1006") }))).toMatchObject({ faults: 0 });
    expect(await metric(service, 'headwater_judge_reviews_total{result="failed"}')).toBe(2);

    const failure = async () => (await service.json("/api/v1/reviews")).judgeFailure;
    await expect.poll(failure, { timeout: 30_000 }).toBeNull();
    model.answer = () => ({ status: 401, body: "" });
    expect((await post(`runs/${quiet}/review`)).status).toBe(502);
    expect(await failure()).toMatchObject({ reason: "The judge gave no answer (status 401)." });
    expect((await cli("incidents", "--url", service.url)).stdout).toContain("The judge's endpoint is failing");

    await service.kill();
    args.splice(0, args.length, ...flags("5000"));
    await service.start();
    const refused = await post(`runs/${quiet}/review`);
    expect([refused.status, (await refused.json()).detail]).toEqual([
      429,
      expect.stringContaining("used 4500 of today's 5000"),
    ]);
  });
});
