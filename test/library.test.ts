import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import * as headwater from "../dist/library.js";
import { jsonLines, REFUNDS, ROOT, run, scratchFolder } from "./support/process.ts";
import { runHeadwater, startService } from "./support/service.ts";

const { analyze, createClient, diff, exportSlice, InputError, parseRuns, readPolicies, readRuns, sliceToGraph } =
  headwater;
const scratch = scratchFolder();
afterAll(scratch.remove);

function written(name, text) {
  writeFileSync(join(scratch.path, name), text);
  return join(scratch.path, name);
}

test("it exports these names, loads no database or web server, and leaves the process alone", async () => {
  const program = `import { createRequire } from "node:module";
    const names = Object.keys(await import("headwater"));
    const loaded = Object.keys(createRequire(process.cwd()).cache).join();
    console.log(JSON.stringify({ names, loaded, listeners: process.stdout.listenerCount("error") }));`;
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", program], { cwd: ROOT });
  const { names, loaded, listeners } = JSON.parse(stdout);
  expect(names.join(" ")).toBe(
    "InputError analyze createClient diff exportSlice parseRuns readPolicies readRuns sliceToGraph",
  );
  expect(loaded).toContain("graphology");
  expect(loaded).not.toMatch(/node_modules.(chdb|express|commander)\b/);
  expect(listeners).toBe(0);
});

test("its reports are the command's, under a policy too", async () => {
  const policy = written("policy.yaml", "authority: [nothing]\n");
  const policies = await readPolicies(policy);
  const reports = (await readRuns(REFUNDS)).map((run) => analyze(run, { policies }).report());
  expect(reports).toEqual(jsonLines((await runHeadwater(["analyze", "--json", "--policy", policy, REFUNDS])).stdout));
  expect(reports[0].findings.map(({ rule }) => rule)).toContain("unauthorized-effect");
});

test("a slice becomes a graph, and two runs are compared", async () => {
  const [good, bad] = (await readRuns(REFUNDS)).map((run) => analyze(run));
  const slice = bad.slice();
  expect(sliceToGraph(slice).nodes()).toEqual(slice.events.map(({ id }) => id));
  expect(exportSlice(slice, "graphml")).toContain("<graphml");
  expect(bad.why(2).event).toBe(bad.event(2).event.id);
  expect([diff(good, good).firstDivergence, diff(good, bad).firstDivergence]).toEqual([null, expect.any(Object)]);
});

test("messages in memory are analysed as their file is", async () => {
  const messages = [{ role: "user", content: "Refund A17." }];
  const [[inMemory], [inFile]] = [parseRuns(messages), await readRuns(written("m.json", JSON.stringify(messages)))];
  expect(analyze(inMemory).report().events).toEqual(analyze(inFile).report().events);
  expect(() => parseRuns([{ role: "user", content: 1n }])).toThrow(InputError);
});

test("bad input is thrown, with its cause", async () => {
  await expect(readRuns([REFUNDS, written("bad.json", "{")])).rejects.toThrow(InputError);
  const runs = await readRuns(REFUNDS);
  expect(() => analyze(runs)).toThrow("one of the runs");
  expect(() => analyze(runs[0], { policies: [{ servce: "x" }] })).toThrow("servce");
  expect(() => analyze(runs[0]).slice({ cuases: 1 })).toThrow("cuases");
  expect(() => exportSlice(analyze(runs[0]).slice(), "dot")).toThrow("Bad slice format");
});

test("the client asks a server, where a person's cause makes an incident", async () => {
  const service = await startService();
  onTestFinished(() => service.stop());
  await runHeadwater(["import", REFUNDS, "--url", service.url]);
  const client = createClient({ url: `${service.url}/` });
  const [{ id }] = (await client.runs({ status: "completed" })).runs;
  const { event } = await client.annotate(id, { by: "kim", event: 2, cause: true });
  expect((await client.event(id, 2)).event.id).toBe(event);
  const { incidents } = await client.incidents();
  expect(incidents.find(({ examples }) => examples[0].runId === id)).toMatchObject({
    title: expect.stringContaining("person"),
    examples: [{ event }],
  });

  const answers = await Promise.all([
    client.report(id),
    client.why(id),
    client.slice(id, { kind: ["tool", "model"] }),
    client.diff(id, id),
    client.steps(),
    client.blastRadius({ tool: "*" }),
    client.survival(),
    client.scorecard(),
  ]);
  expect(answers[0].attribution.namedBy).toBe("kim");
  await expect(client.compare({ by: "agent", a: "x", b: "y" })).rejects.toThrow('No run has the agent "x"');
  await expect(client.report("absent")).rejects.toThrow("No run or trace has the id");
});
