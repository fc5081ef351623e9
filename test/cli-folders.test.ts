import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { fixture } from "../collector/src/testing/files.ts";
import { toProtobuf } from "../collector/src/testing/otlp.ts";
import { closedUrl, HEADWATER, jsonLines, run, scratchFolder, start } from "./support/process.ts";
import { startService } from "./support/service.ts";
import { otlpRequest, refundRun } from "./support/spans.ts";

const scratch = scratchFolder();
afterAll(scratch.remove);
const options = { cwd: scratch.path, env: { HEADWATER_URL: await closedUrl() } };
const headwater = (...args) => run(process.execPath, [HEADWATER, ...args], options);

function write(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch.path, name)), { recursive: true });
    writeFileSync(join(scratch.path, name), content);
  }
}

const chat = (name) => JSON.stringify({ name, messages: [{ role: "user", content: "hi" }] });
const spread = refundRun("spread");
write({
  "traces/z.json": chat("last"),
  "traces/a/deep/packed": gzipSync(chat("first")),
  "traces/m/one.jsonl": otlpRequest(spread.slice(0, 3)),
  "traces/m/two.dat": toProtobuf(JSON.parse(otlpRequest(spread.slice(3)))),
  "traces/.hidden/x.json": chat("hidden"),
  "traces/README.md": "[![badge](x)](y)",
  "traces/package.json": '{"name":"x"}',
});
symlinkSync("..", join(scratch.path, "traces/a/loop"));
symlinkSync("z.json", join(scratch.path, "traces/zz-again.json"));
execFileSync("mkfifo", [join(scratch.path, "traces/pipe.json")]);

test("a folder is read in order, each file once, and a note names what was skipped", async () => {
  const { status, stdout, stderr } = await headwater("analyze", "--json", "traces");
  expect(jsonLines(stdout).map(({ run, events }) => [run.name, events.length])).toEqual([
    ["first", 2],
    ["last", 2],
    [expect.any(String), spread.length],
  ]);
  expect(stderr).toMatch(/^note: .*\.hidden.*README\.md.*package\.json.*pipe\.json\.\n$/);
  expect(status).toBe(0);
});

test("a run that is spread over a folder can be asked about there, as analyze suggests", async () => {
  expect((await headwater("analyze", "traces")).stdout).toContain("blame traces --run spread");
  for (const args of [["traces", "--run", "spread"], ["traces/m"]]) {
    expect(JSON.parse((await headwater("blame", ...args, "--json")).stdout).events).toHaveLength(spread.length);
  }
  expect(await headwater("why", "traces")).toMatchObject({ status: 2, stderr: expect.stringContaining("3 runs") });
});

test("one bad file is reported, and stops neither analyze nor import", async () => {
  write({ "mixed/a.json": '{"messages": [oops', "mixed/b.json": chat("good") });
  const service = await startService();
  onTestFinished(() => service.stop());
  const failure = { status: 2, stderr: expect.stringMatching(/^error: mixed.a\.json: line 1/) };

  const analysed = await headwater("analyze", "--json", "mixed");
  expect(analysed).toMatchObject(failure);
  expect(jsonLines(analysed.stdout).map(({ run }) => run.name)).toEqual(["good"]);
  expect(await headwater("import", "mixed", "--url", service.url)).toMatchObject(failure);
  expect((await service.json("/api/v1/runs")).runs.map(({ name }) => name)).toEqual(["good"]);
});

test("a folder with no traces is an error that lists what is read", async () => {
  write({ "other/notes.txt": "hello", "other/settings.json": "{}" });
  expect(await headwater("analyze", "other")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/error: other: no trace file is there\. Headwater reads OTLP JSON/),
  });
});

test("a folder of events is one run, and a fork's history counts once", async () => {
  const events = fixture("openhands-sdk-events.jsonl").trim().split("\n");
  const session = fixture("claude-code-session.jsonl");
  write({
    "agents/a/base_state.json": events.pop(),
    ...Object.fromEntries(events.map((event, at) => [`agents/a/events/event-${at + 8}-0a1b2c3d.json`, event])),
    "agents/b.traj": fixture("swe-agent.traj"),
    "agents/c.jsonl": session,
    "agents/d.jsonl": session.replaceAll("5b1f0c52", "6b1f0c52"),
  });
  const { stdout, stderr } = await headwater("analyze", "--json", "agents");
  const tokens = jsonLines(stdout).map(({ usage }) => usage.inputTokens);
  expect([tokens, stderr]).toEqual([[300, 300, expect.any(Number), null], ""]);
});

test("- stands for standard input", async () => {
  const { child, ended } = start(process.execPath, [HEADWATER, "why", "-", "timetable"], { ...options, stdin: "pipe" });
  child.stdin.end(fixture("share-gpt.json"));
  expect(await ended).toMatchObject({ status: 0, stdout: expect.stringContaining("timetable") });
});
