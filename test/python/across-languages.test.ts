import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { headwater } from "@headwater/sdk";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startService } from "../support/service.ts";
import { runPython } from "./agents.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
  return () => service.stop();
});

const report = (id) => service.json(`/api/v1/runs/${encodeURIComponent(id)}/report`);
const typescript = (options = {}) => headwater({ service: "typescript-agent", url: service.url, ...options });

async function python(code, env = {}) {
  const { status, stdout, stderr } = await runPython({ HEADWATER_URL: service.url, ...env }, code);
  expect([status, stderr]).toEqual([0, ""]);
  return stdout;
}

function edgesOf({ events, edges }) {
  const name = (id) => events.find((event) => event.id === id).name;
  return edges.map(({ from, kind, to }) => `${name(from)} -${kind}-> ${name(to)}`);
}

function newSpool() {
  const folder = mkdtempSync(join(tmpdir(), "headwater-spool-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test.each(["full", "hashed"])("a run begun in TypeScript resumes in Python (capture: %s)", async (capture) => {
  const id = `für Python ${capture}`;
  const hw = typescript({ capture, hashKey: "one key" });
  const token = hw.run({ name: "invoice", id }, (run) => {
    run.plan(["ask"]);
    hw.tool("find", () => ({ invoice: "INV-20931", total: 1200.5 }))();
    return run.suspend({ name: "go ahead", for: "human" });
  });
  await hw.shutdown();
  expect((await report(id)).run.status).toBe("waiting");

  await python(
    `
    with hw.resume("${token}") as run:
        run.plan(["pay"])
        hw.tool("pay", effect="irreversible")(lambda invoice, amount: "paid")("INV-20931", 1200.50)`,
    { HEADWATER_CAPTURE: capture, HEADWATER_HASH_KEY: "one key" },
  );
  const resumed = await report(id);
  expect(resumed.run).toMatchObject({ name: "invoice", status: "completed" });
  expect(resumed.gaps.filter(({ kind }) => capture === "full" || !/content|capture/.test(kind))).toEqual([]);
  expect(edgesOf(resumed)).toEqual(expect.arrayContaining(["go ahead -lineage-> resume", "find -value-> pay"]));
  const find = resumed.events.find(({ name }) => name === "find");
  expect(resumed.effects[0].arguments.map(({ origin }) => origin)).toEqual([find.id, find.id]);
});

test("a run begun in Python resumes in TypeScript, and gets its outcome from Python", async () => {
  const token = await python(`
    with hw.run("release", id="from-python", intent={"goals": ["ship"], "non_goals": ["redesign"]}) as run:
        hw.tool("build")(lambda: {"image": "shop-7f3a91c2"})()
        print(run.handoff("night shift", passed=["intent"]))`);
  expect((await report("from-python")).run.status).toBe("handed-off");

  const hw = typescript();
  const deploy = hw.tool("deploy", (_) => ({ ok: true }), { effect: "compensatable" });
  const action = hw.resume(token, (run) => run.tokenOf(deploy({ image: "shop-7f3a91c2" })));
  await hw.shutdown();
  await python(`hw.outcome("${action}", "good", name="error rate")`);

  const whole = await report("from-python");
  expect([whole.run.name, whole.run.status, whole.gaps]).toEqual(["release", "completed", []]);
  expect(edgesOf(whole)).toEqual(
    expect.arrayContaining(["night shift -lineage-> resume", "build -value-> deploy", "deploy -lineage-> error rate"]),
  );
});

test.each(["Python", "TypeScript"])("an effect cut off by SIGKILL shows once %s has sent the spool", async (sender) => {
  const spool = newSpool();
  const killed = await runPython(
    { HEADWATER_URL: `${service.url}/wrong`, HEADWATER_SPOOL: spool },
    `
    with hw.run("job", id="cut off ${sender}"):
        found = hw.tool("find")(lambda: {"invoice": "INV-20931"})()
        hw.tool("pay", effect="irreversible")(lambda invoice: os.kill(os.getpid(), 9))(found["invoice"])`,
  );
  expect(killed.signal).toBe("SIGKILL");
  await expect(report(`cut off ${sender}`)).rejects.toThrow("404");

  if (sender === "Python") await python("", { HEADWATER_SPOOL: spool });
  else await typescript({ spool }).shutdown();
  expect(readdirSync(spool)).toEqual([]);
  expect((await report(`cut off ${sender}`)).effects).toMatchObject([
    { tool: "pay", status: "running", arguments: [{ value: "INV-20931", grounding: "copied" }] },
  ]);
  const why = await service.json(`/api/v1/runs/cut off ${sender}/why`);
  expect(JSON.stringify(why)).toContain("started, and its outcome is unknown");
});

test("Python sends what TypeScript spooled in an outage", async () => {
  const spool = newSpool();
  const hw = typescript({ url: `${service.url}/wrong`, spool });
  hw.run({ name: "job", id: "outage" }, () => hw.tool("look", () => "ü 𝄞")());
  expect(await hw.shutdown()).toBe(false);
  await python("", { HEADWATER_SPOOL: spool });
  const { run, events, gaps } = await report("outage");
  expect([run.status, events.length, gaps, readdirSync(spool)]).toEqual(["completed", 2, [], []]);
});

test("killed processes that share a spool, and take each other's open files, lose nothing", async () => {
  const env = { HEADWATER_URL: service.url, HEADWATER_SPOOL: newSpool() };
  const ids = ["share-a", "share-b", "share-c"];
  const work = (id) => `
    from concurrent.futures import ThreadPoolExecutor
    look, pool = hw.tool("look")(lambda n: n), ThreadPoolExecutor(1)
    with hw.run("job", id="${id}"):
        for n in range(300):
            look(n)
            if n % 20 == 0: pool.submit(hw.flush)
    os.kill(os.getpid(), 9)`;
  await Promise.all(ids.map((id) => runPython(env, work(id))));
  await runPython(env, "while not hw.flush(): pass");
  for (const id of ids) {
    const { run, events, gaps } = await report(id);
    expect([run.status, events.length, gaps]).toEqual(["completed", 301, []]);
  }
});

test("Python scores a run from within, and later by its id, a trace id or a token", async () => {
  const token = await python(`
    with hw.run("scored", id="scored") as run:
        found = hw.tool("find")(lambda: {"id": 7})()
        run.score("during", score=True)
        print(run.token_of(found))`);
  const before = await report("scored");
  await python(
    `
    hw.score("by_id", run="scored", label="thumbs_down", explanation="Ann was cross.")
    hw.score("by_trace", run="${before.run.traceIds[0]}", value=0)
    hw.score("by_token", step="${token}", score=0.2)`,
    { HEADWATER_CAPTURE: "none" },
  );
  const after = await report("scored");
  expect(after.scores.map(({ at: _, ...score }) => score)).toEqual([
    { name: "during", score: true, isLow: false },
    { name: "by_id", label: "thumbs_down", isLow: true },
    { name: "by_trace", value: 0, isLow: false },
    { name: "by_token", score: 0.2, isLow: true, event: before.events.find(({ name }) => name === "find").id },
  ]);
  expect({ ...after, scores: [] }).toEqual({ ...before, scores: [], gaps: [] });
});
