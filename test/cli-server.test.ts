import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { closedUrl, HEADWATER, jsonLines, REFUNDS, run, scratchFolder, startServing } from "./support/process.ts";

const folder = scratchFolder();
const cwd = folder.path;
const REQUEST_BYTES = 50_000;
let server: Awaited<ReturnType<typeof startServing>>;
const headwater = (...args) => run(process.execPath, [HEADWATER, ...args], { cwd, env: { HEADWATER_URL: server.url } });
const serve = (args, env?) => startServing(process.execPath, [HEADWATER, "serve", ...args], { cwd, env });

beforeAll(async () => {
  server = await serve([], { HEADWATER_PORT: "0", HEADWATER_MAX_REQUEST_BYTES: `${REQUEST_BYTES}` });
});
afterAll(async () => {
  await server?.stop();
  folder.remove();
});

/** A server that is not Headwater. */
async function otherServer(handler) {
  const other = createServer(handler).listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  return `http://127.0.0.1:${other.address().port}`;
}

function expectOneSentence({ status, stdout, stderr }, cause) {
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(cause);
}

describe("serve", () => {
  it("stores runs in .headwater", () => {
    expect(existsSync(join(cwd, ".headwater"))).toBe(true);
  });

  it("prints a first trace that it accepts", async () => {
    const [, body] = server.output.stdout.match(/curl .* -d '(.*)'/);
    const headers = { "content-type": "application/json" };
    expect((await fetch(`${server.url}/v1/traces`, { method: "POST", headers, body })).status).toBe(200);
    expect(jsonLines((await headwater("runs", "--json", "--text", "hello")).stdout)).toHaveLength(1);
  });

  it("names a port that is in use", async () => {
    const { port } = new URL(server.url);
    expectOneSentence(await headwater("serve", "--port", port, "--data", "second"), new RegExp(`${port}.* in use`));
  });

  it("names a data directory that another server holds", async () => {
    expectOneSentence(await headwater("serve", "--port", "0"), /\.headwater/);
  });

  it("names the variable that holds a bad value", async () => {
    const { status, stderr } = await run(process.execPath, [HEADWATER, "serve"], { cwd, env: { HEADWATER_PORT: "x" } });
    expect(status).toBe(2);
    expect(stderr).toContain("HEADWATER_PORT");
  });

  it.each(["SIGTERM", "SIGINT"])("finishes a request in flight on %s", async (signal) => {
    const draining = await serve(["--port", "0", "--data", signal]);
    const upload = request(`${draining.url}/api/v1/import?name=refunds.json`, {
      method: "POST",
      headers: { expect: "100-continue", connection: "close" },
    });
    await once(upload, "continue");
    const ended = draining.stop(signal);
    await expect.poll(() => draining.output.stderr, { timeout: 30_000 }).toContain("Stopping");
    const [response] = await once(upload.end(readFileSync(REFUNDS)), "response");
    expect(response.resume().statusCode).toBe(200);
    expect((await ended).status).toBe(0);
  });
});

describe("import", () => {
  it("says what was new, and that nothing is the second time", async () => {
    const first = await headwater("import", REFUNDS);
    expect(first.stdout).toMatch(/^Imported 2 runs: \d+ records, all new\./);
    expect(first.stdout).toContain(server.url);
    expect((await headwater("import", REFUNDS)).stdout).toMatch(/^Nothing was new/);
  });

  it("sends a file that is over the server's request limit", async () => {
    const runs = Array.from({ length: 60 }, (_, at) => [{ role: "user", content: `bulk ${at} ${"x ".repeat(1000)}` }]);
    writeFileSync(join(cwd, "bulk.json"), JSON.stringify(runs.map((messages) => ({ messages }))));
    expect(readFileSync(join(cwd, "bulk.json")).length).toBeGreaterThan(REQUEST_BYTES);
    const { status, stdout } = await headwater("import", "--json", "bulk.json");
    const { runIds, records, newRecords } = JSON.parse(stdout);
    expect({ status, runs: runIds.length, newRecords }).toEqual({ status: 0, runs: 60, newRecords: records });
    const listed = jsonLines((await headwater("runs", "--json", "--limit", "2000")).stdout);
    expect(listed.map(({ id }) => id)).toEqual(expect.arrayContaining(runIds));
  });

  it("names a span that no request can hold, and sends the other files", async () => {
    writeFileSync(join(cwd, "huge.json"), JSON.stringify([{ role: "user", content: "x".repeat(REQUEST_BYTES) }]));
    const { status, stdout, stderr } = await headwater("import", "--json", "huge.json", "absent.json", REFUNDS);
    expect(status).toBe(2);
    expect(stderr).toMatch(/huge\.json: the server refused span [0-9a-f]{16}\..*limit/);
    expect(stderr).toContain("absent.json: there is no such file");
    expect(JSON.parse(stdout).runIds.length).toBeGreaterThanOrEqual(2);
  });

  it("waits for a busy server, and shows progress in a log", async () => {
    let requests = 0;
    const url = await otherServer((incoming, response) => {
      incoming.resume();
      if (++requests === 1) response.writeHead(503, { "retry-after": "4" }).end();
      else response.end(JSON.stringify({ runIds: [], records: 1, newRecords: 1, warnings: [] }));
    });
    writeFileSync(join(cwd, "again.json"), readFileSync(REFUNDS));
    const { status, stderr } = await headwater("import", REFUNDS, "again.json", "--url", url);
    expect({ status, requests }).toEqual({ status: 0, requests: 3 });
    expect(stderr).toMatch(/^Importing again\.json \(file 2 of 2\): 0% of \d+ records$/m);
  });
});

describe("questions about a stored run", () => {
  let id: string;
  beforeAll(async () => {
    [, id] = JSON.parse((await headwater("import", "--json", REFUNDS)).stdout).runIds;
  });

  it("blame takes --failed, and a step, for a stored run too", async () => {
    const [passed] = JSON.parse((await headwater("import", "--json", REFUNDS)).stdout).runIds;
    const { attribution } = JSON.parse((await headwater("blame", passed, "--failed", "--json")).stdout);
    expect(attribution.surfaceReason).toContain("marked as failed");
    expect((await headwater("blame", passed, "get_order")).stdout).toContain("the step that was asked about");
  });

  it.each([["why"], ["blame"], ["slice"], ["impact", "get_order"], ["slice", "--from", "1", "--context"]])(
    "%s tells the same story as for the file",
    async (command, ...rest) => {
      const story = ({ status, stdout }) => ({ status, told: stdout.split("\nNext\n")[0] });
      const stored = story(await headwater(command, id, ...rest));
      expect(stored).toEqual(story(await headwater(command, REFUNDS, ...rest, "--run", "1")));
      expect(stored).toEqual({ status: 0, told: expect.stringContaining("refund_payment") });
    },
  );

  it("runs filters by status", async () => {
    const runs = jsonLines((await headwater("runs", "--json", "--status", "failed")).stdout);
    expect(runs.map((run) => run.id)).toEqual([id]);
  });

  it("passes on a later server's new values, and gives no verdict on its new checkpoint", async () => {
    const url = await otherServer(async ({ url: path }, response) => {
      const reply = await (await fetch(server.url + path)).text();
      response.end(
        reply.replace(/"verdict":"[a-z-]+"/, '"verdict":"new-verdict"').replace("checkpoint/1", "checkpoint/2"),
      );
    });
    expect(await headwater("blame", id, "--url", url)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("new-verdict"),
    });
    expectOneSentence(await headwater("audit", "check", "--url", url), /newer Headwater/);
  });

  it("names a run that the server lacks", async () => {
    expectOneSentence(await headwater("why", "no/such run?"), /no\/such run\?/);
  });
});

describe("with no Headwater at the address", () => {
  it.each([["runs"], ["why", "some-run"], ["import", REFUNDS]])("%s says how to start one", async (...args) => {
    expectOneSentence(await headwater(...args, "--url", await closedUrl()), /No Headwater server .* serve`/);
  });

  it("says so when something else answers", async () => {
    const url = await otherServer((_, response) => response.end("<html>"));
    expectOneSentence(await headwater("runs", "--url", url), /is not a Headwater server/);
  });
});
