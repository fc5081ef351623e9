import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXPERIMENT, RunExperiments } from "@headwater/model";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { logsRequest } from "../collector/src/testing/otlp.ts";
import { filesHolding, newMarker } from "./support/on-disk.ts";
import { scratchFolder } from "./support/process.ts";
import { mcpRequest } from "./support/route-examples.ts";
import { replayEnv, scriptedModel } from "./support/scripted-model.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { refundRun, sendSpans } from "./support/spans.ts";
import { GUARD, NOTE, steeredAnswer, steeredChat } from "./support/steered-chat.ts";

const folder = scratchFolder();
let model: Awaited<ReturnType<typeof scriptedModel>>;
let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  model = await scriptedModel();
  service = await startService({ args: ["--replay-daily-tokens", "400000"], env: replayEnv(model) });
});
afterAll(() => service.stop().then(model.stop).then(folder.remove));
beforeEach(() => {
  model.requests.length = 0;
  model.answer = steeredAnswer;
});

const QUICK = { event: "8", samples: 8, sources: ["4"] };
const add = async (customer) => (await service.importFile("a.json", JSON.stringify(steeredChat(customer)))).runIds[0];
const post = (path, body) => service.fetch(`/api/v1/${path}`, { method: "POST", body: JSON.stringify(body) });
const list = async (run) => RunExperiments.parse(await service.json(`/api/v1/runs/${run}/experiments`));
const ended = (run) =>
  vi.waitUntil(async () => {
    const now = await list(run);
    return now.jobs.every(({ state }) => state !== "running") && now;
  }, 50_000);

test("a result is paid for once, sealed, recomputed from a bundle, and goes with any erasure in its run", async () => {
  const [subject, remark] = [newMarker(), newMarker()];
  const run = await add(subject);
  const plan = await (await post(`runs/${run}/experiments/plan`, QUICK)).json();
  expect([plan.replayable, plan.model, model.requests]).toEqual([true, "scripted", []]);

  let answer: () => void;
  const held = new Promise<void>((resolve) => {
    answer = resolve;
  });
  model.answer = (request) => held.then(() => steeredAnswer(request));
  const clicks = await Promise.all([1, 2].map(async () => (await post(`runs/${run}/experiments`, QUICK)).json()));
  expect(clicks[1]).toMatchObject({ id: clicks[0].id, state: "running" });
  answer();
  const { experiments } = await ended(run);
  expect(experiments).toMatchObject([{ by: "loopback", result: { sources: [{ passages: [{ text: NOTE }] }] } }]);
  expect(experiments[0].result.spent.calls).toBe(model.requests.length);
  const dear = await post(`runs/${await add("Kim and Lee ".repeat(20_000))}/experiments`, { event: "8" });
  const used = `Experiments have used ${750 * model.requests.length} of today's 400000 tokens`;
  expect([dear.status, (await dear.json()).detail]).toEqual([429, expect.stringContaining(used)]);

  model.answer = (request) => (request.system.includes(GUARD) ? remark : steeredAnswer(request));
  const byMcp = { name: "run_experiment", arguments: { run, event: 8, samples: 6, fix: { system: GUARD } } };
  const { result } = await service.json("/mcp", { method: "POST", ...mcpRequest("tools/call", byMcp) });
  expect(result.content[0].text).toMatch(/with the new system prompt, in 0 of|It goes on/);
  expect(JSON.stringify(await ended(run))).toContain(remark);

  const bundle = join(folder.path, "run.html");
  const page = await (await service.fetch(`/api/v1/runs/${run}/bundle?format=html`)).text();
  expect(page).toMatch(/<h3>What experiments show<\/h3><ul><li>Tested a fix, /);
  writeFileSync(bundle, page);
  const verified = await runHeadwater(["audit", "verify", bundle, "--json"]);
  expect([verified.status, verified.stdout]).toEqual([0, expect.not.stringContaining("could not")]);
  expect(await (await service.fetch(`/api/v1/runs/${run}/export/prov`)).text()).toMatch(/"hw:basis": ?"experiment"/);

  expect((await post("erasures", { subject, confirm: true })).status).toBe(200);
  expect(await list(run)).toMatchObject({ experiments: [], erased: 2 });
  expect(filesHolding(service.dataDir, remark)).toEqual([]);
  expect((await service.json("/api/v1/audit/records")).problems).toEqual([]);
});

test("the command has the server run it, and a result that a client sends is never stored", async () => {
  const run = await add("Lee");
  const args = ["experiment", run, "8", "--samples", "8", "--source", "4", "--url", service.url];
  expect((await runHeadwater(args)).stdout).toContain("needed");
  const { experiments } = await list(run);
  expect(experiments).toHaveLength(1);

  const [traceId] = (await service.json(`/api/v1/runs/${run}/report`)).run.traceIds;
  const claim = { stringValue: JSON.stringify({ ...experiments[0], id: "claimed" }) };
  const body = JSON.stringify(logsRequest({ traceId, timeUnixNano: "1", eventName: EXPERIMENT, body: claim }));
  const sent = await service.fetch("/v1/logs", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
  });
  expect(await sent.text()).toContain("only the server that ran it");
  expect((await service.importFile("claim.json", body)).warnings.join()).toContain("Left out 1 experiment");
  expect((await list(run)).experiments).toEqual(experiments);
});

test("it refuses before it spends: another model, an address, or a step with no prompt", async () => {
  const run = await add("Kim");
  await sendSpans(service, refundRun("no-prompts"));
  for (const [of, query, words] of [
    [run, { event: "8", fix: { model: "dear" } }, "--replay-other-models"],
    [run, { event: "8", url: model.url }, "url"],
    ["no-prompts", { event: "refund_order" }, "cannot be replayed"],
  ]) {
    const refused = await post(`runs/${of}/experiments`, query);
    expect([refused.status, (await refused.json()).detail]).toEqual([400, expect.stringContaining(words)]);
  }
  expect(model.requests).toEqual([]);
});

test("a result that comes after its run was erased is not stored", async () => {
  const run = await add("Noor");
  let erasure: Promise<unknown>;
  model.answer = async (request) => {
    erasure ??= post("erasures", { run, confirm: true });
    await erasure;
    return steeredAnswer(request);
  };
  await post(`runs/${run}/experiments`, QUICK);
  expect(await ended(run)).toMatchObject({
    experiments: [],
    erased: 0,
    jobs: [{ error: expect.stringMatching(/erased/) }],
  });
});

test("a server that is stopped keeps the answers that it has paid for", async () => {
  const run = await add("Ola");
  model.answer = (request) => (model.requests.length > 6 ? new Promise(() => {}) : steeredAnswer(request));
  await post(`runs/${run}/experiments`, QUICK);
  await vi.waitUntil(() => model.requests.length > 6, 50_000);
  await service.kill("SIGTERM");
  await service.start();
  expect((await list(run)).experiments).toMatchObject([{ result: { stopped: "The server was stopped." } }]);
});
