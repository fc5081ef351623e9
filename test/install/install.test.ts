import { appendFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { HEADWATER, jsonLines, REFUNDS, ROOT, scratchFolder, startServing } from "../support/process.ts";
import { freshClone, installInEmptyFolder, pack, succeed } from "./source.ts";

const scratch = scratchFolder();
const clone = join(scratch.path, "clone");
beforeAll(() => freshClone(clone));
afterAll(scratch.remove);

async function serve(command, args, cwd) {
  const server = await startServing(command, [...args, "--port", "0"], { cwd });
  onTestFinished(() => server.stop());
  return server;
}

async function get(url, init?) {
  const response = await fetch(url, init);
  expect(response.ok, `${url} gave ${response.status}`).toBe(true);
  return response;
}

async function expectInterface(url) {
  const page = await (await get(url)).text();
  const script = await get(new URL(page.match(/<script[^>]* src="([^"]+)"/)[1], url));
  expect(script.headers.get("content-type")).toContain("javascript");
}

describe.each([
  ["tarball", () => pack(scratch.path)],
  ["git URL", () => `git+${pathToFileURL(clone)}`],
])("installed from a %s", (name, source) => {
  const cwd = join(scratch.path, name);
  const headwater = join(cwd, "node_modules", ".bin", "headwater");
  beforeAll(async () => installInEmptyFolder(cwd, await source()));

  it("analyses a file", async () => {
    const reports = jsonLines(await succeed(headwater, ["analyze", "--json", REFUNDS], { cwd }));
    expect(reports.map(({ run }) => run.status)).toEqual(["completed", "failed"]);
  });

  it("is a library whose types resolve, with no sibling package", async () => {
    expect(existsSync(join(cwd, "node_modules", "@headwater"))).toBe(false);
    writeFileSync(
      join(cwd, "use.mts"),
      `import { analyze, createClient, type Report, readRuns, sliceToGraph } from "headwater";
       const analysis = analyze((await readRuns(${JSON.stringify(REFUNDS)}))[1]);
       const report: Report = analysis.report();
       // @ts-expect-error A type that did not resolve would let this through.
       void (report.run.status === "no such status");
       // @ts-expect-error
       void sliceToGraph(analysis.slice()).noSuchField;
       // @ts-expect-error
       void (() => createClient({ url: "" }).runs({ limit: "ten" }));
       console.log(report.run.status);`,
    );
    const tsc = join(ROOT, "node_modules", ".bin", "tsc");
    await succeed(tsc, ["--ignoreConfig", "--strict", "--module", "nodenext", "--target", "es2022", "use.mts"], {
      cwd,
    });
    expect(await succeed(process.execPath, ["use.mjs"], { cwd })).toBe("failed\n");
  });

  it("serves the interface, and makes and explains the sample runs", async () => {
    const { url } = await serve(headwater, ["serve"], cwd);
    await expectInterface(url);
    const { runIds } = await (await get(`${url}/api/ui/samples`, { method: "POST" })).json();
    const stories = await Promise.all(runIds.map((id) => succeed(headwater, ["blame", id, "--url", url], { cwd })));
    expect(stories.join("")).toContain("Where it showed");
  });
});

it("the SDK's tarball installs without ClickHouse, and records a run", async () => {
  const cwd = join(scratch.path, "agent");
  await installInEmptyFolder(cwd, await pack(scratch.path, ["-w", "sdk"]));
  expect(readdirSync(join(cwd, "node_modules")).filter((name) => /chdb|clickhouse/.test(name))).toEqual([]);

  writeFileSync(
    join(cwd, "agent.mjs"),
    `import { headwater } from "@headwater/sdk";
     const hw = headwater({ service: "installed" });
     const refund = hw.tool("refund", async () => "done", { effect: "irreversible" });
     await hw.run({ name: "first run" }, () => refund({ order: "ORD-48213" }));
     await hw.shutdown();`,
  );
  const { url } = await serve(process.execPath, [HEADWATER, "serve"], cwd);
  await succeed(process.execPath, ["agent.mjs"], { cwd, env: { HEADWATER_URL: url } });
  const { runs } = await (await get(`${url}/api/v1/runs`)).json();
  expect(runs).toMatchObject([
    { name: "first run", service: "installed", status: "completed", counts: { effects: 1 } },
  ]);
});

it("npm start on a fresh clone installs, builds once, and does either again only when it must", async () => {
  async function chores() {
    const server = await serve("npm", ["start", "--"], clone);
    await expectInterface(server.url);
    const { stderr } = await server.stop();
    expect(stderr).toContain("Stopping");
    return stderr.match(/^(Installing|Building)/gm) ?? [];
  }
  expect(existsSync(join(clone, "node_modules"))).toBe(false);
  expect(await chores()).toEqual(["Installing", "Building"]);
  expect(await chores()).toEqual([]);
  appendFileSync(join(clone, "cli", "src", "main.ts"), "\n");
  expect(await chores()).toEqual(["Building"]);
});
