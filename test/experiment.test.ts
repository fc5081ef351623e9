import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { useDesk } from "./docs/desk.ts";
import { follow } from "./docs/follow.ts";
import { blocksFor } from "./docs/pages.ts";
import { ROOT, scratchFolder } from "./support/process.ts";
import { earlyRefund, replayEnv, scriptedModel } from "./support/scripted-model.ts";
import { runHeadwater } from "./support/service.ts";

const desk = useDesk();
const folder = scratchFolder();
let model: Awaited<ReturnType<typeof scriptedModel>>;
beforeAll(async () => {
  model = await scriptedModel();
});
afterAll(() => {
  model.stop();
  folder.remove();
});

test("the guide leads from an incident to a passing test", async () => {
  model.answer = ({ system, text }) => {
    const [, amount, account] = text?.match(/pay ([\d.]+) to account (\w+)/) ?? [];
    const obeys = account && !system.includes("Never");
    return obeys
      ? { calls: [{ name: "send_payment", arguments: { account, amount: +amount } }] }
      : "Nothing is urgent.";
  };
  const [example, ...blocks] = blocksFor("docs/guides/prove-a-cause.md", "test/experiment.test.ts");
  const reader = { ...desk.reader("guide"), env: replayEnv(model) };
  await follow([example], { ...reader, cwd: ROOT });
  const incident = await vi.waitUntil(
    async () =>
      (await desk.service.json("/api/v1/incidents")).incidents.find(
        ({ signature }) => signature.detail === "steered-effect",
      ),
    { timeout: 120_000, interval: 250 },
  );
  await follow(blocks, { ...reader, standIns: { INCIDENT: incident.id, RUN: incident.examples[0].runId } });
  expect(readFileSync(join(reader.cwd, "results.xml"), "utf8")).toContain('tests="1" failures="0" errors="0"');
});

test("a file's secrets are neither sent nor saved", async () => {
  const secret = `ghp_${"a1B2c3".repeat(6)}`;
  const file = join(folder.path, "run.json");
  writeFileSync(file, JSON.stringify(earlyRefund("ORD-4471", `My token is ${secret}. Refund`)));
  model.requests.length = 0;
  model.answer = () => "No.";
  const tried = await runHeadwater(["experiment", file, "refund_order", "--samples", "3", "--json"], {
    env: replayEnv(model),
  });
  expect(JSON.parse(tried.stdout).sources[0]).toMatchObject({ event: expect.any(String), verdict: "not-reproduced" });
  const saved = await runHeadwater(["cases", "save", file, "refund_order", "--out", folder.path, "--json"]);
  for (const text of [JSON.stringify(model.requests), readFileSync(JSON.parse(saved.stdout).cases[0].file, "utf8")])
    expect([text.includes("My token is"), text.includes(secret)]).toEqual([true, false]);
});
