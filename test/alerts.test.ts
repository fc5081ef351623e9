import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Alerts } from "../server/src/alerts/alerts.ts";
import { occurrencesOf } from "../server/src/alerts/occurrences.ts";
import { scratchFolder } from "./support/process.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { newTraceId, otlpSpan, refundRun, sendSpans, startingNow, toolSpan } from "./support/spans.ts";

const scratch = scratchFolder();
afterAll(scratch.remove);
const SECRET = "/hooks/s3cr3t";
const HOOK = "$" + "{HOOK}";
const DUPLICATES = { name: "twice", on: "finding", rule: "duplicate-effect", webhook: HOOK };

function written(name, value) {
  writeFileSync(join(scratch.path, name), JSON.stringify(value, null, 1));
  return join(scratch.path, name);
}

async function setUp(rules) {
  const hook = { status: 200, tries: [], posts: [] };
  const server = createServer(async (req, res) => {
    const body = JSON.parse(Buffer.concat(await req.toArray()).toString() || "{}");
    hook.tries.push(req.url);
    if (hook.status === 200) hook.posts.push(body);
    res.writeHead(hook.status, { location: "/elsewhere" }).end(req.url);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const env = {
    HOOK: `http://127.0.0.1:${server.address().port}${SECRET}`,
    HEADWATER_ALERTS: written("a.yaml", rules),
  };
  const service = await startService({ args: ["--public-url", "https://hw.example.com/"], env });
  onTestFinished(() => service.stop().then(() => server.close()));
  /** A rule posts in order, so once the last of these has come, nothing earlier is still on its way. */
  const expectRuns = (runs) =>
    expect.poll(() => hook.posts.map(({ headwater }) => headwater.run), { timeout: 30_000 }).toEqual(runs);
  async function restart(change = () => {}) {
    await service.kill("SIGTERM");
    change();
    await service.start();
    await service.json("/api/v1/runs");
  }
  return { hook, service, env, expectRuns, restart };
}

/** Alerts that are raised and never posted. `said` is the triage, by incident. */
function inMemory(rules) {
  const [saved, said] = [[], new Map()];
  const store = {
    arm: async (watches) => Object.fromEntries(watches.map((watch) => [watch, 0])),
    dueForReview: async () => [],
    hadIncident: async () => false,
    triageOf: async () => said,
    raised: async (rule) => saved.filter((alert) => alert.rule === rule),
    save: async (alerts) => saved.push(...alerts),
  };
  return { saved, said, alerts: new Alerts({ rules, publicUrl: "" }, store, { mayPost: () => false, log: console }) };
}

function paidTwice(runId, tool = "send_payment") {
  const traceId = newTraceId();
  const attributes = { "session.id": runId };
  return [1, 3].map((at) => toolSpan(tool, { invoice: "INV-20417" }, { ok: at }, { traceId, at, attributes }));
}

test("a finding is posted once, across redelivery, a late run key and a restart", async () => {
  const others = [{ service: "other-*" }, { agent: "nobody" }, { rule: "busy-wait" }];
  const rules = [
    { ...DUPLICATES, service: "sh*" },
    ...others.map((only, at) => ({ ...DUPLICATES, name: `${at}`, ...only })),
  ];
  const { hook, service, expectRuns, restart } = await setUp(rules);
  const spans = paidTwice("first", "send_payment <!channel> @here `https://evil.example/x`");
  await sendSpans(service, spans);
  await expectRuns(["first"]);
  const [{ text, headwater }] = hook.posts;
  expect(headwater.link).toBe(`https://hw.example.com/runs/first?event=${spans[1].spanId}&only=true&project=default`);
  expect(text).toContain("&lt;!channel&gt;");
  expect(text.split("\n").slice(0, -1).join()).not.toMatch(/[<>]|@here|:\/\/|evil\.example/);

  await restart();
  await sendSpans(service, [
    ...spans,
    otlpSpan({ traceId: spans[0].traceId, attributes: { "headwater.run.id": "moved" } }),
  ]);
  await service.json("/api/v1/runs");
  await sendSpans(service, paidTwice("second"));
  await expectRuns(["first", "second"]);
});

test("a refused post outlives a crash, follows no redirect, and never shows its address", async () => {
  const { hook, service, expectRuns } = await setUp([DUPLICATES]);
  hook.status = 307;
  await sendSpans(service, paidTwice("first"));
  await expect.poll(service.stderr, { timeout: 30_000 }).toContain('"attempts":2,"reason":"status 307"');
  expect(JSON.stringify(await service.kill())).not.toContain(SECRET);
  hook.status = 500;
  await service.start();
  await expect.poll(service.stderr, { timeout: 30_000 }).toMatch(/"attempts":[23],"reason":"status 500"/);
  expect(service.stderr()).not.toContain('"attempts":1');
  hook.status = 200;
  await expectRuns(["first"]);
  expect(new Set(hook.tries)).toEqual(new Set([SECRET]));
});

test("old runs stay silent when they are analysed again under a new rule and policy", async () => {
  const { service, env, expectRuns, restart } = await setUp([{ ...DUPLICATES, service: "none" }]);
  await sendSpans(service, paidTwice("old"));
  await restart(() => {
    written("a.yaml", [DUPLICATES]);
    env.HEADWATER_POLICY = written("policy.yaml", { effects: { send_payment: "irreversible" } });
  });
  await expect.poll(async () => (await service.fetch("/metrics")).text()).toContain('analyses_total{result="ok"}');
  await sendSpans(service, paidTwice("new"));
  await expectRuns(["new"]);
});

test("each incident is posted for its first run only, and a provisional finding only if it lasts", async () => {
  const { hook, service, expectRuns } = await setUp([
    { name: "failures", on: "incident", webhook: HOOK },
    { name: "holes", on: "finding", rule: "missing-events", webhook: HOOK },
  ]);
  const root = otlpSpan();
  const child = (more = {}) => otlpSpan({ traceId: root.traceId, parentSpanId: root.spanId, ...more });
  const otherRoot = otlpSpan({ traceId: root.traceId, at: 5 });
  await sendSpans(service, [child(), otherRoot]);
  expect((await service.json("/api/v1/runs")).runs[0].counts.findings).toBe(1);
  await sendSpans(service, [root, ...refundRun("first"), ...paidTwice("first")]);
  await service.json("/api/v1/runs");
  await sendSpans(service, refundRun("second"));
  await service.json("/api/v1/runs");
  const traceId = newTraceId();
  await sendSpans(service, [child({ traceId }), otlpSpan({ traceId, at: 5 })]);
  await expectRuns(["first", "first", traceId]);
  const texts = hook.posts.map(({ text }) => text);
  for (const words of [/a new incident.*refund_order/s, /a new incident.*send_payment.*repeats/s])
    expect(texts).toContainEqual(expect.stringMatching(words));

  const { incident, link } = hook.posts.find(({ text }) => text.includes("repeats")).headwater;
  expect(link).toBe(`https://hw.example.com/incidents?incident=${incident}&project=default`);
  const { stdout } = await runHeadwater(["incidents", "--fix", incident, "--by", "kim", "--url", service.url]);
  expect(stdout).toMatch(/^Marked as fixed by kim/);
  const alike = (runId) => [...refundRun(runId), ...paidTwice(runId)];
  await sendSpans(service, [...alike("late"), ...startingNow(alike("again"))]);
  await expectRuns(["first", "first", traceId, "again"]);
  expect(hook.posts[3]).toMatchObject({
    text: expect.stringContaining("marked as fixed is back"),
    headwater: { incident, reopened: true },
  });
});

test("a dismissed incident is silent, and a fixed one is posted once for each fix that fails", async () => {
  const { saved, said, alerts } = inMemory([
    { name: "incidents", on: "incident" },
    { name: "findings", on: "finding" },
  ]);
  const twice = { rule: "duplicate-effect", events: ["e"], severity: "high", message: "", advice: "" };
  const signature = { clear: true, detail: twice.rule };
  const causes = [{ signature, finding: twice, flagged: ["e"] }];
  const [{ incident }] = occurrencesOf({}, { findings: [], causes });
  /** The rules that post about a run that started at this time. */
  async function postedFor(start, findings = []) {
    const run = { id: newTraceId(), traceIds: [newTraceId()], receivedAt: 1000n };
    const before = saved.length;
    await alerts.raise([{ run, occurrences: occurrencesOf({ name: "", start }, { findings, causes }) }], Date.now());
    return saved.slice(before).map(({ rule, occurrence }) => (rule === "findings" ? occurrence : rule));
  }

  const lesser = { ...twice, rule: "blind-retry", severity: "medium" };
  said.set(incident, { state: "dismissed", fixedAt: null });
  expect(await postedFor("1", [twice, { ...twice, rule: "steered-effect" }, lesser])).toEqual(["steered-effect e"]);
  // More often than one run may alert.
  for (let fix = 10; fix < 260; fix += 10) {
    said.set(incident, { state: "fixed", fixedAt: `${fix}` });
    const starts = [`${fix - 1}`, null, `${fix + 1}`, `${fix + 2}`];
    const posts = [];
    for (const start of starts) posts.push(await postedFor(start));
    expect(posts).toEqual([[], [], ["incidents"], []]);
  }
  said.set(incident, { state: "open", fixedAt: null });
  expect(await postedFor("900", [twice])).toEqual(["duplicate-effect e"]);
  await alerts.stop();
});

test("a dismissed finding is no occurrence, and each incident of a run is one", () => {
  const found = (rule, verdict) => ({ rule, events: ["e"], feedback: { verdict } });
  const cause = (detail) => ({ signature: { clear: true, detail }, finding: { message: detail }, flagged: [] });
  const facts = { findings: [found("a", "dismissed"), found("b", "confirmed")], causes: [cause("c"), cause("d")] };
  expect(occurrencesOf({ headline: "c" }, facts).map(({ finding, message }) => finding?.rule ?? message)).toEqual([
    "b",
    "c",
    "d",
  ]);
});

test("an opinion is not posted for a step that the same rule has called someone to", async () => {
  const { saved, alerts } = inMemory([
    { name: "all", on: "finding" },
    { name: "judge", on: "finding", rule: ["opinion"] },
  ]);
  const found = (rule, step, severity, more) => ({ rule, events: [step], severity, message: "", advice: "", ...more });
  const run = { id: "r", traceIds: ["t"], receivedAt: 1n };
  const raise = (findings) =>
    alerts.raise([{ run, occurrences: occurrencesOf({ name: "" }, { findings, causes: [] }) }], 0);

  await raise([found("a", "1", "high"), found("b", "2", "medium")]);
  await raise([
    found("a", "1", "high", { feedback: { verdict: "dismissed" } }),
    found("b", "2", "medium"),
    ...["1", "2", "3"].map((step) => found("opinion", step, "high", { basis: "model" })),
  ]);
  await alerts.stop();
  const posted = (name) => saved.filter(({ rule }) => rule === name).map(({ occurrence }) => occurrence);
  expect(posted("all")).toEqual(["a 1", "b 2", "opinion 2", "opinion 3"]);
  expect(posted("judge")).toEqual(["opinion 1", "opinion 2", "opinion 3"]);
});

test.each([
  [[{ ...DUPLICATES, rule: "duplicate" }], /line 5: rule\.0: .*duplicate-effect/],
  [[{ ...DUPLICATES, webhook: `ftp://127.0.0.1${SECRET}` }], /line 6: webhook: Give an http/],
  [[{ ...DUPLICATES, webhook: "$" + "{UNSET}" }], /The variable UNSET must hold/],
  [[{ ...DUPLICATES, on: "incident" }], /Only findings have/],
  [[DUPLICATES, DUPLICATES], /two rules have the name "twice"/],
])("a mistake in the rules stops the start (%#)", async (rules, words) => {
  const args = ["serve", "--port", "0", "--data", join(scratch.path, "data"), "--alerts", written("bad.yaml", rules)];
  const { status, stderr } = await runHeadwater(args, { env: { HOOK: `http://127.0.0.1${SECRET}` } });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(words) });
  expect(stderr).not.toContain(SECRET);
});
