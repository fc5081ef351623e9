import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readCheckpoint } from "../cli/src/audit/checkpoint-file.ts";
import { verifyBundle } from "../cli/src/audit/verify-bundle.ts";
import { openEmbeddedEngine } from "../store/src/index.ts";
import { awkwardRun } from "./support/bundles.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { newTraceId, refundRun, sendSpans, toolSpan } from "./support/spans.ts";
import { serveAuthority, testAuthority } from "./support/time-stamps.ts";

const folder = mkdtempSync(join(tmpdir(), "headwater-bundles-"));
const file = (name) => join(folder, name);
const written = (name, text) => {
  writeFileSync(file(name), text);
  return file(name);
};
const spans = awkwardRun("awkward");

let service: Awaited<ReturnType<typeof startService>>;
const authority = testAuthority(folder);
let tsa: Awaited<ReturnType<typeof serveAuthority>>;
beforeAll(async () => {
  tsa = await serveAuthority(() => 503);
  const policies = [{ service: "another-team" }, { service: "shop", effects: { get_policy: "irreversible" } }];
  service = await startService({
    args: ["--policy", written("policy.yaml", JSON.stringify(policies))],
    env: { HEADWATER_TSA_URL: tsa.url, HEADWATER_TSA_EVERY_SECONDS: "1" },
  });
  await sendSpans(service, spans);
});
afterAll(async () => {
  await service.stop();
  tsa.close();
  rmSync(folder, { recursive: true });
});

const audit = (...args) => runHeadwater(["audit", ...args], { env: { HEADWATER_URL: service.url } });
const verify = (...args) => runHeadwater(["audit", "verify", ...args], { env: { COLUMNS: "110" } });

test("a run is exported at once, with every effect and its own policy alone, and the export is logged", async () => {
  expect(await audit("export", "awkward", "--out", file("run.json"))).toMatchObject({ status: 0, stdout: "" });
  const { report, analysis, traces } = JSON.parse(readFileSync(file("run.json"), "utf8"));
  const names = report.why.map(({ event, events }) => events.find(({ id }) => id === event).name);
  expect(names).toEqual(["send_payment", "get_policy", "refund_order"]);
  expect(report.why[2]).toEqual(await service.json("/api/v1/runs/awkward/why?event=refund_order"));
  expect(analysis.inputs.policies).toEqual([expect.stringContaining("get_policy")]);
  const { rows } = await service.json("/api/v1/audit/log");
  const { action, details } = JSON.parse(rows.at(-1).statement);
  expect([action, details.format, details.traceIds.sort()]).toEqual([
    "export",
    "bundle-json",
    traces.map(({ id }) => id),
  ]);

  const { status, stdout } = await verify(file("run.json"));
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /NOT pinned.*7 records in 2 traces.*is the same.*Anyone could have made.*not yet time-stamped/s,
  );
});

test("a checkpoint from before a rotation pins a page about one effect", async () => {
  const checkpoint = written("march.json", JSON.stringify(await service.json("/api/v1/audit/checkpoint")));
  const { key } = await service.json("/api/v1/audit/rotate", { method: "POST" });
  const { stderr } = await audit("export", "awkward", "--event", "send_payment", "--out", file("one.html"));
  expect(stderr).toContain("every record of the run");
  const page = readFileSync(file("one.html"), "utf8");
  expect(page).toContain("&lt;/script&gt;&lt;img");
  expect(page).not.toContain("<img");
  const { stdout } = await verify(written("marked.html", `\ufeff${page}`), "--json", "--key", checkpoint);
  expect(JSON.parse(stdout)).toMatchObject({
    verified: true,
    pinnedKey: JSON.parse(readFileSync(file("run.json"), "utf8")).key,
    bundle: { key, event: spans.at(-1).spanId, records: 7 },
  });
});

test("a change or another key is exit 1, and what is no bundle or no key is exit 2", async () => {
  const text = readFileSync(file("run.json"), "utf8");
  const results = await Promise.all([
    verify(written("changed.json", text.replace("kim@example", "kit@example"))),
    verify(file("run.json"), "--key", "0".repeat(64)),
    verify(file("policy.yaml")),
    verify(file("run.json"), "--key", "abc"),
  ]);
  expect(results.map(({ status }) => status)).toEqual([1, 1, 2, 2]);
  expect(results[0].stdout).toContain(spans[1].spanId);
  expect((await service.fetch("/api/v1/runs/awkward/bundle?event=nothing")).status).toBe(404);
});

test("while records arrive, each bundle verifies and holds all that were acknowledged before it", async () => {
  const traceId = newTraceId();
  const send = (at) => sendSpans(service, [toolSpan("pay", { amount: 100 + at }, "paid", { traceId, at })]);
  let [sent, going] = [1, true];
  await send(0);
  const sending = (async () => {
    for (; going; sent++) await send(sent);
  })();
  try {
    for (let round = 0; round < 4; round++) {
      const before = sent;
      const result = verifyBundle(await (await service.fetch(`/api/v1/runs/${traceId}/bundle`)).text(), "It", []);
      expect(result.problems).toEqual([]);
      expect(result.bundle.records).toBeGreaterThanOrEqual(before);
    }
  } finally {
    going = false;
    await sending;
  }
});

test("once the authority is back, the run is stamped, and the command and OpenSSL both check that", async () => {
  const metrics = async () => (await service.fetch("/metrics")).text();
  await expect.poll(metrics).toMatch(/headwater_time_stamps_total\{result="failed"\} [1-9]/);
  await expect.poll(service.stderr).toContain("The time-stamping authority gave no reply: HTTP status 503.");
  tsa.answer = authority.reply;
  await expect.poll(metrics).toMatch(/headwater_time_stamps_total\{result="stamped"\} [1-9]/);
  tsa.answer = () => 503;

  await service.json("/api/v1/runs/awkward/annotations", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ by: "auditor", note: "Added later." }),
  });
  const page = written("stamped.html", await (await service.fetch("/api/v1/runs/awkward/bundle?format=html")).text());
  const pin = ["--tsa-cert", authority.file("root.pem")];
  const [verified, early, checked, taken] = await Promise.all([
    verify(page, ...pin),
    verify(page, ...pin, "--existed-by", "1h"),
    audit("check", "--json", ...pin),
    audit("stamps", page, "--out", file("the stamps")),
  ]);
  expect(verified.stdout).toMatch(/7 records, under.*existed\s+by.*CN=signer.*after the last.*NOT stamped.*1 record/s);
  expect([verified.status, early.status]).toEqual([0, 1]);
  expect(JSON.parse(checked.stdout)).toMatchObject({ intact: true, stamps: { times: { first: expect.any(String) } } });
  const command = taken.stdout.replace("ROOT.pem", pin[1]);
  expect(execSync(command, { encoding: "utf8", stdio: "pipe" })).toContain("Verification: OK");
  const kept = readCheckpoint(readFileSync(file("the stamps/stamp-1.checkpoint.json"), "utf8"), "It");
  expect(kept.project).toBe("default");
});

test("a run whose record or seal was changed in the store is refused, and the problem is named", async () => {
  const [{ traceId }] = await sendThenExport("resealed");
  await service.kill("SIGTERM");
  const engine = await openEmbeddedEngine(service.dataDir);
  const alter = (sql) => engine.command(`ALTER TABLE ${sql} SETTINGS mutations_sync = 2`);
  await alter(`records UPDATE content = replaceAll(content, '412', '912') WHERE span_id = '${spans[2].spanId}'`);
  await alter(`seals UPDATE signature = reverse(signature) WHERE subject = '${traceId}'`);
  await engine.close();
  await service.start();
  const [record, seal] = await Promise.all(["awkward", "resealed"].map((run) => audit("export", run)));
  expect(record).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(spans[2].spanId) });
  expect(seal).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(`trace ${traceId} was changed`) });
});

test("a broken log stops exports until an admin acknowledges it, and then the bundles of earlier runs say so", async () => {
  await sendThenExport("earlier");
  await service.kill("SIGTERM");
  const engine = await openEmbeddedEngine(service.dataDir);
  await engine.command("ALTER TABLE seals DELETE WHERE sequence = 1 SETTINGS mutations_sync = 2");
  await engine.close();
  await service.start();
  const page = async (run) => (await service.fetch(`/api/v1/runs/${run}/bundle?format=html`)).text();
  expect(await page("earlier")).toContain("`headwater audit acknowledge`");
  expect((await audit("acknowledge", "--reason", "A <b>disk</b> failed.")).stdout).toContain("Entry 1 is missing");

  await sendSpans(service, refundRun("later"));
  const [earlier, later] = [await page("earlier"), await page("later")];
  expect(earlier).toMatch(/<dt>Broken log.*Entry 1 is missing.*A &lt;b&gt;disk/);
  expect([earlier, later].map((text) => verifyBundle(text, "It", []))).toMatchObject([
    { verified: true, notices: [expect.stringMatching(/Entry 1 is missing.*by loopback.*disk/)] },
    { verified: true, notices: [] },
  ]);
  const { problems, notices } = JSON.parse((await audit("check", "--json")).stdout);
  expect(problems).toContainEqual(expect.objectContaining({ kind: "missing-seal", sequence: 1 }));
  expect(notices).toEqual([expect.stringContaining("was acknowledged")]);
});

async function sendThenExport(run) {
  const sent = refundRun(run);
  await sendSpans(service, sent);
  await service.json(`/api/v1/runs/${run}/bundle`);
  return sent;
}
