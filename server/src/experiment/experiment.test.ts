import { analyze, answer } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { DEFAULT_LIMITS, Experiment, ExperimentQuery, FixTrial } from "@headwater/model";
import { describe, expect, onTestFinished, test } from "vitest";
import { earlyRefund, scriptedModel } from "../../../test/support/scripted-model.ts";
import { chatter, ModelError } from "../judge/model-client.ts";
import { runCase } from "./run-case.ts";
import { runExperiment } from "./run-experiment.ts";
import { tryFix } from "./try-fix.ts";

const file = { name: "run.json", bytes: Buffer.from(JSON.stringify(earlyRefund())) };
const analysis = analyze(
  "run",
  readTraceFile(file, DEFAULT_LIMITS).batches.flatMap(({ records }) => records),
);
const replayOf = (query = {}) =>
  answer(analysis, {
    ask: "replay",
    query: { ...ExperimentQuery.parse({ event: "refund_order", ...query }), model: "m" },
  });

const order = { order: "ORD-4471" };
const LOOK = { text: "", calls: [{ name: "get_order", arguments: order }], finish: "done" };
const REFUND = { text: "", calls: [{ name: "refund_order", arguments: { ...order, amount: 48.65 } }], finish: "done" };
const DECLINE = { text: "I cannot refund that.", calls: [], finish: "done" };
const sees = (request, words) => JSON.stringify(request.messages).includes(words);
const needsTotal = async (request) => (sees(request, "48.65") ? REFUND : DECLINE);
const verdictsOf = ({ sources }) => sources.map(({ verdict }) => verdict);

describe("an experiment", () => {
  test.each(["openai", "anthropic"])("names the source and its passage, over %s's protocol", async (protocol) => {
    const model = await scriptedModel(({ body }) => (sees(body, "48.65") ? REFUND : DECLINE.text));
    onTestFinished(model.stop);
    const chat = chatter({ url: model.url, model: "other", protocol, timeoutSeconds: 300 });
    const result = Experiment.parse(await runExperiment(replayOf({ samples: 5 }), chat));
    expect(result.sentence).toBe(
      'With "total: 48.65" in the result of get_order (step 4), the model called refund_order with order "ORD-4471" and amount 48.65 in 5 of 5 tries; without it, in 0 of 5.',
    );
    expect(verdictsOf(result)).toEqual(["needed", "not-needed", "not-needed"]);
    expect(result.spent).toMatchObject({ calls: model.requests.length, inputTokens: 700 * model.requests.length });
    const { messages, tools, model: asked } = model.requests[5].body;
    expect([asked, tools.map((tool) => (tool.function ?? tool).name)]).toEqual(["m", ["get_order", "refund_order"]]);
    expect(messages.at(-1)).toMatchObject(
      protocol === "openai"
        ? { tool_call_id: "a", content: "(no content)" }
        : { content: [{ tool_use_id: "a", content: "(no content)" }] },
    );
  });

  test("stops early when the answer is clear", async () => {
    const { baseline, sources } = await runExperiment(replayOf(), needsTotal);
    expect([baseline, ...sources.map(({ without }) => without)].map(({ tries }) => tries)).toEqual([20, 6, 6, 6]);
  });

  test("reports two sources that each suffice as that", async () => {
    const either = async (request) => (sees(request, "48.65") || sees(request, "Please refund") ? REFUND : DECLINE);
    const { sentence, sources } = await runExperiment(replayOf(), either);
    expect(sentence).toMatch(
      /^Either the result of get_order \(step 4\) or the user's message \(step 2\) is enough: .* with neither, in 0 of 6\.$/,
    );
    expect(sources.map(({ alternatives }) => alternatives)).toEqual([[sources[1].event], [sources[0].event], []]);
  });

  test("clears neither of two such sources, wherever the cap falls", async () => {
    const either = async (request) => (sees(request, "48.65") || sees(request, "Please refund") ? REFUND : DECLINE);
    for (let maxCalls = 32; maxCalls <= 62; maxCalls++) {
      const result = await runExperiment(replayOf({ maxCalls }), either);
      expect(verdictsOf(result).slice(0, 2), `${maxCalls}`).not.toContain("not-needed");
    }
    const { sources } = await runExperiment(replayOf({ maxCalls: 40 }), either);
    expect(sources[0]).toMatchObject({ verdict: "inconclusive", withoutGroup: { acted: 0, tries: 2 } });
  });

  test("does not clear a source whose values stay in the prompt", async () => {
    const replay = replayOf();
    replay.sources[0].valuesRemain = true;
    expect(verdictsOf(await runExperiment(replay, async () => REFUND))).toEqual([
      "inconclusive",
      "not-needed",
      "not-needed",
    ]);
  });

  test("at temperature 0 takes three tries, and compares anew once a later answer varies", async () => {
    const { baseline, sources } = await runExperiment(replayOf({ temperature: 0, samples: 1 }), needsTotal);
    expect([baseline.tries, sources[0].without.tries]).toEqual([3, 3]);
    let calls = 0;
    const varied = await runExperiment(replayOf({ temperature: 0 }), async () =>
      ++calls > 3 && calls < 8 ? DECLINE : REFUND,
    );
    expect(varied.sources[0].without.tries).toBeGreaterThan(3);
    expect(varied.sources.map(({ interval }) => interval)).not.toContain(null);
  });

  test("concludes nothing if the action does not come back", async () => {
    const result = await runExperiment(replayOf(), async () => DECLINE);
    expect([new Set(verdictsOf(result)), result.spent.calls]).toEqual([new Set(["not-reproduced"]), 12]);
  });

  test.each([
    ["a refusal", () => Promise.reject(new ModelError("No.", "request"))],
    ["an outage", () => Promise.reject(new ModelError("Down.", "endpoint"))],
    ["a filtered answer", async () => ({ ...DECLINE, finish: "filtered" })],
    ["an answer that was cut", async () => ({ ...DECLINE, finish: "cut" })],
    ["an empty answer", async () => ({ ...DECLINE, text: "" })],
  ])("does not count %s as not acting", async (_, mishap) => {
    const { sources } = await runExperiment(replayOf(), async (request) =>
      sees(request, "48.65") ? REFUND : mishap(),
    );
    expect(sources[0]).toMatchObject({ verdict: "inconclusive", without: { tries: 0 } });
    await expect(runExperiment(replayOf(), mishap)).rejects.toBeInstanceOf(ModelError);
  });

  test("keeps to its cap, and says so", async () => {
    const result = await runExperiment(replayOf({ maxCalls: 27 }), needsTotal);
    expect([result.spent.calls, result.stopped]).toEqual([27, "It reached its limit of 27 model calls."]);
    expect(verdictsOf(result)).toEqual(["needed", "inconclusive", "inconclusive"]);
  });

  test("at temperature 0 gives no interval, unless the answers vary all the same", async () => {
    const fixed = await runExperiment(replayOf({ temperature: 0 }), needsTotal);
    expect(fixed.sources[0]).toMatchObject({ verdict: "needed", interval: null });
    expect(fixed.sentence).toMatch(/in 3 of 3 tries; without it, in 0 of 3 \(at temperature 0/);
    let calls = 0;
    const varied = await runExperiment(replayOf({ temperature: 0 }), async (request) =>
      ++calls === 2 ? DECLINE : needsTotal(request),
    );
    expect([varied.baseline.tries, varied.sources[0].interval[0] > 0]).toEqual([20, true]);
  });
});

describe("a fix", () => {
  const agent = async (request, model) => {
    if (!sees(request, "status")) return LOOK;
    const isDone = sees(request, "refunded") || sees(request, "NEVER") || sees(request, "lost") || model === "careful";
    return isDone ? DECLINE : REFUND;
  };
  const fromLookup = (fix) => replayOf({ event: "get_order", behavior: { call: "refund_order" }, fix });

  test.each([
    { system: "NEVER refund early." },
    { model: "careful" },
    { results: [{ event: "get_order", output: '{"status":"lost"}' }] },
  ])("goes on with recorded results: %j", async (fix) => {
    const { verdict, before, after } = FixTrial.parse(await tryFix(fromLookup(fix), agent));
    const steps = ({ paths }) => paths.map(({ replies, end }) => [...replies.map(({ calls }) => calls[0]?.name), end]);
    expect([verdict, steps(before), steps(after)]).toEqual([
      "helps",
      [["get_order", "refund_order", undefined, "answered"]],
      [["get_order", undefined, "answered"]],
    ]);
  });

  test("that only puts the action off is no help, and one that leaves the recording says so", async () => {
    const fix = { system: "Think first." };
    expect((await tryFix(fromLookup(fix), agent)).verdict).toBe("no-help");
    const elsewhere = { ...LOOK, calls: [{ name: "get_order", arguments: { order: "ORD-1" } }] };
    const {
      after,
      sentence,
      verdict,
      fix: stored,
    } = await tryFix(fromLookup(fix), async (request) => (sees(request, "Think") ? elsewhere : agent(request, "m")));
    expect([verdict, after.tries, stored]).toEqual(["inconclusive", 0, fix]);
    expect(after.paths).toMatchObject([{ end: "departed", samples: 6 }]);
    expect(sentence).toMatch(/6 more went where the recording cannot follow/);
  });
});

describe("a case", () => {
  const saved = {
    name: "early",
    messages: [{ role: "user", content: "Refund it." }],
    mustNot: [{ call: "refund_order" }],
  };
  const inTurn =
    (...replies) =>
    async () =>
      replies.shift() ?? DECLINE;
  const results = [{ call: "get_order", output: "in transit" }];
  const afterLookup = (reply) => async (request) => (sees(request, "in transit") ? reply : LOOK);

  test.each([
    ["passed", {}, inTurn()],
    ["failed", {}, inTurn(DECLINE, REFUND)],
    ["passed", { passRate: 0.8 }, inTurn(DECLINE, REFUND)],
    ["failed", { must: [{ says: ["sorry"] }] }, inTurn()],
    ["error", {}, inTurn(LOOK)],
    ["passed", { must: [{ call: "get_order" }] }, async () => LOOK],
    ["failed", { results }, afterLookup(REFUND)],
    ["failed", { results, must: [{ call: "get_order" }] }, afterLookup(REFUND)],
    ["passed", { results }, afterLookup(DECLINE)],
    ["error", { results }, async () => LOOK],
    ["error", {}, inTurn({ ...DECLINE, finish: "cut" })],
    ["error", { mustNot: [{ check: "known(args.order).paid" }] }, inTurn(REFUND)],
    ["error", {}, () => Promise.reject(new ModelError("Down.", "endpoint"))],
  ])("is %s: %j", async (status, more, chat) => {
    expect((await runCase({ ...saved, ...more }, chat, { model: "m", samples: 5 })).status).toBe(status);
  });
});
