import { appendFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { addSamples } from "../docs/desk.ts";
import { follow, typed } from "../docs/follow.ts";
import { blocksFor, commandsOf, GUIDES } from "../docs/pages.ts";
import { closedUrl, HEADWATER, jsonLines, REFUNDS, ROOT, scratchFolder, startServing } from "../support/process.ts";
import { freshClone, installNode, pack, readerIn, succeed } from "./source.ts";

const THIS_SUITE = "test/install/install.test.ts";
const [quickStart, alias, install] = blocksFor("README.md", THIS_SUITE);
const [fromGit, fromTarball, ...afterInstall] = commandsOf(install);

const scratch = scratchFolder();
const clone = join(scratch.path, "clone");
beforeAll(() => freshClone(clone));
afterAll(scratch.remove);

async function serve(command, args, cwd, env = {}) {
  const server = await startServing(command, [...args, "--port", "0"], { cwd, env });
  onTestFinished(() => server.stop());
  return server;
}

async function get(url, init?) {
  const response = await fetch(url, init);
  expect(response.ok, `${url} gave ${response.status}`).toBe(true);
  return response;
}

function compile(file, cwd) {
  const tsc = join(ROOT, "node_modules", ".bin", "tsc");
  return succeed(tsc, ["--ignoreConfig", "--strict", "--module", "nodenext", "--target", "es2022", file], { cwd });
}

async function expectInterface(url) {
  const page = await (await get(url)).text();
  const script = await get(new URL(page.match(/<script[^>]* src="([^"]+)"/)[1], url));
  expect(script.headers.get("content-type")).toContain("javascript");
}

/** The install by git URL and the guides on Node 24 do not fit in CI. */
const isWhole = process.env.WHOLE_INSTALL_SUITE !== undefined;

describe.each([
  ["tarball", fromTarball, () => pack(scratch.path)],
  ...(isWhole ? [["git URL", fromGit, () => clone]] : []),
])("installed from a %s", (name, command, source) => {
  const cwd = join(scratch.path, name);
  const headwater = join(cwd, "node_modules", ".bin", "headwater");
  beforeAll(async () => {
    const standIns = { "/path/to/clone": await source() };
    await follow([typed(command, ...afterInstall)], { ...(await readerIn(cwd)), standIns });
  });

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
    await compile("use.mts", cwd);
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

// It uses the install from above, since a second one would be slow.
it.runIf(isWhole)("on Node 24, the tarball's command and the SDK do all that the guides show", async () => {
  const path = [await installNode(24, join(scratch.path, "node")), join(scratch.path, "tarball/node_modules/.bin")];
  const env = { PATH: [...path, process.env.PATH].join(delimiter) };
  expect(await succeed("node", ["--version"], { env })).toMatch(/^v24\./);
  const server = await serve("headwater", ["serve"], join(scratch.path, "node"), env);
  const readerOf = async (name) => ({
    ...(await readerIn(join(scratch.path, basename(name)))),
    url: server.url,
    path,
    standIns: { "/path/to/clone": ROOT },
  });

  expect(GUIDES).toContain("docs/guides/instrument-an-agent.md");
  await addSamples(server.url, join(scratch.path, "tarball/node_modules/headwater"), path);
  await Promise.all(GUIDES.map(async (page) => follow(blocksFor(page, "here", THIS_SUITE), await readerOf(page))));
  expect(server.output.stderr).not.toMatch(/Warning/);
});

it("the SDK's tarball installs without ClickHouse and records a run, alone and beside OpenTelemetry JS 3", async () => {
  const cwd = join(scratch.path, "agent");
  const reader = { ...(await readerIn(cwd)), standIns: { "/path/to/clone": ROOT } };
  await follow(blocksFor("docs/sdks.md", THIS_SUITE), reader);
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
  const listed = async () => (await (await get(`${url}/api/v1/runs`)).json()).runs;
  await expect
    .poll(listed, { timeout: 30_000 })
    .toMatchObject([{ name: "first run", service: "installed", status: "completed", counts: { effects: 1 } }]);

  // One of the guides adds OpenTelemetry JS 2 to the SDK.
  await follow([typed("npm install @opentelemetry/sdk-trace@3.1.2")], reader);
  const apis = JSON.parse(await succeed("npm", ["query", "#@opentelemetry/api"], { cwd }));
  expect(apis).toMatchObject([{ version: expect.stringMatching(/^1\.10\./) }]);
  writeFileSync(
    join(cwd, "beside.mts"),
    `import { headwater } from "@headwater/sdk";
     import { TracerProvider } from "@opentelemetry/sdk-trace";
     const hw = headwater({ service: "installed" });
     const provider = new TracerProvider({ spanProcessors: [hw.spanProcessor()], spanLimits: { attributeCountLimit: 3 } });
     hw.run({ name: "beside", id: "beside" }, () => {
       const span = provider.getTracer("app").startSpan("refund");
       span.setAttributes({
         "gen_ai.operation.name": "execute_tool",
         "gen_ai.tool.name": "refund",
         "gen_ai.tool.call.arguments": { order: "ORD-48213" },
         "gen_ai.tool.call.result": { pastTheLimit: true },
       });
       span.end();
     });
     await hw.shutdown();`,
  );
  await compile("beside.mts", cwd);
  await succeed(process.execPath, ["beside.mjs"], { cwd, env: { HEADWATER_URL: url } });
  const { events } = await (await get(`${url}/api/v1/runs/beside/report`)).json();
  expect(events).toMatchObject([{ kind: "run" }, { kind: "tool", parent: events[0].id }]);
  const call = await (await get(`${url}/api/v1/runs/beside/events/${events[1].id}`)).json();
  expect(call).toMatchObject({ input: { order: "ORD-48213" }, output: { pastTheLimit: true } });
});

it("npm start on a fresh clone installs, builds once, and does either again only when it must", async () => {
  const [command, ...args] = commandsOf(quickStart)[0].split(" ");
  async function chores() {
    const server = await serve(command, [...args, "--"], clone);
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
  await follow([alias, typed("cd ..", "headwater --version")], { cwd: clone, url: await closedUrl(), path: [] });
});
