import { once } from "node:events";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { get } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { status } from "@grpc/grpc-js";
import { headwater } from "@headwater/sdk";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import protobuf from "protobufjs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../cli/src/library/client.ts";
import { ADMIN_KEY, bearer, exportOverGrpc, firstKey, makeKey, withKey } from "./support/keys.ts";
import { HEADWATER, REFUNDS } from "./support/process.ts";
import { newDataDir, runHeadwater, startService } from "./support/service.ts";
import { otlpSpan, sendSpans } from "./support/spans.ts";

type Service = Awaited<ReturnType<typeof startService>>;
const POST = { method: "POST" };
const SECRET = "the-secret-that-digests-are-made-under";

/** Unlike fetch, this can set the Host. */
const statusOf = (service, headers) =>
  new Promise((resolve, reject) =>
    get(`${service.url}/api/v1/runs`, { headers }, (reply) => resolve(reply.resume().statusCode)).on("error", reject),
  );

describe("where keys are required", () => {
  let service: Service;
  const secrets = [ADMIN_KEY, SECRET];
  const make = async (scope) => {
    const made = await makeKey(service, ADMIN_KEY, scope);
    secrets.push(made.key);
    return made;
  };
  const run = (args, key) => runHeadwater([...args, "--url", service.url], { env: { HEADWATER_API_KEY: key } });
  async function signIn(key, headers = {}) {
    const reply = await service.fetch("/api/ui/sign-in", { ...POST, headers: { ...bearer(key), ...headers } });
    const [cookie, ...attributes] = reply.headers.get("set-cookie").split("; ");
    secrets.push(cookie.split("=")[1]);
    return { cookie, attributes };
  }

  beforeAll(async () => {
    service = await startService({
      args: ["--auth", "required", "--public-url", "https://headwater.example.test"],
      env: { HEADWATER_ADMIN_KEY: ADMIN_KEY, HEADWATER_SECRET: SECRET, HEADWATER_LOG_LEVEL: "trace" },
    });
  });
  afterAll(() => service.stop());

  test("a key is made, used, listed and revoked through the server", async () => {
    const made = await run(["keys", "create", "kim's laptop", "--scope", "read"], ADMIN_KEY);
    expect(made.stdout).toMatch(/^hw_[0-9a-f]{64}\n$/);
    const key = made.stdout.trim();
    secrets.push(key);
    expect(await createClient({ url: service.url, apiKey: key }).runs()).toMatchObject({ total: 0 });

    const listed = await run(["keys", "list", "--json"], ADMIN_KEY);
    const [, entry] = JSON.parse(listed.stdout).keys;
    const fields = { name: "kim's laptop", project: "default", scope: "read", revokedAt: null };
    const createdBy = expect.stringContaining("HEADWATER_ADMIN_KEY");
    expect(entry).toEqual({ ...fields, createdBy, id: expect.any(String), createdAt: expect.any(String) });

    const refused = await run(["import", REFUNDS], key);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/^error: .*--scope admin`\.\n$/) });
    expect((await run(["keys", "revoke", entry.id], ADMIN_KEY)).stdout).toContain("revoked");
    await expect(createClient({ url: service.url, apiKey: key }).runs()).rejects.toThrow(/revoked.*HEADWATER_API_KEY/);
  });

  test("a key that cannot be a header is refused without being quoted", async () => {
    const runs = createClient({ url: service.url, apiKey: "hw_first\nhw_second" }).runs();
    await expect(runs).rejects.toThrow(/^The API key holds a space or a character that no key has\. Check \w+\.$/);
  });

  test("`headwater mcp` sends its key", async () => {
    const client = new Client({ name: "test", version: "1" });
    const env = { HEADWATER_URL: service.url, HEADWATER_API_KEY: (await make("read")).key };
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [HEADWATER, "mcp"], env }));
    onTestFinished(() => client.close());
    expect((await client.callTool({ name: "find_runs", arguments: {} })).content[0].text).toContain('"total":0');
  });

  test("the store cannot be opened beside its server, and the message says what to do", async () => {
    const { status, stderr } = await runHeadwater(["keys", "list", "--data", service.dataDir]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("give --url")]);
  });

  test("an agent with the wrong key carries on, and its spool is sent once the key is right", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const options = { service: "clerk", url: service.url, spool: join(service.dataDir, "spool") };
    const denied = headwater({ ...options, apiKey: (await make("read")).key });
    expect(denied.run("kept", () => 7)).toBe(7);
    expect(await denied.shutdown()).toBe(false);
    expect(warn.mock.calls.join()).toMatch(/HTTP 403.*HEADWATER_API_KEY.*kept in the spool/);

    expect(await headwater({ ...options, apiKey: (await make("ingest")).key }).shutdown()).toBe(true);
    expect(readdirSync(options.spool)).toEqual([]);
    expect((await withKey(service, ADMIN_KEY).json("/api/v1/runs")).runs).toMatchObject([{ name: "kept" }]);
  });

  test("OTLP is refused in OTLP's terms, and a proxy's Host is let through", async () => {
    const reply = await service.fetch("/v1/traces", POST);
    expect([reply.status, reply.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
    expect(await reply.json()).toEqual({ code: 16, message: expect.stringContaining("Authorization: Bearer") });
    expect(await statusOf(service, { host: "headwater.example.test", ...bearer(ADMIN_KEY) })).toBe(200);
  });

  test("a session has its key's scope, works only from the server's own pages, and ends with the key", async () => {
    const reader = await make("read");
    const { cookie, attributes } = await signIn(reader.key);
    expect(attributes).toEqual(expect.arrayContaining(["HttpOnly", "SameSite=Strict", "Max-Age=43200"]));
    expect(attributes).not.toContain("Secure");
    expect((await signIn(reader.key, { origin: "https://headwater.example.test" })).attributes).toContain("Secure");

    for (const origin of [service.url, "https://headwater.example.test"])
      expect(await statusOf(service, { cookie: `other=1; ${cookie}`, origin })).toBe(200);
    for (const origin of ["https://example.test", "http://127.0.0.1:1", "null"])
      expect(await statusOf(service, { cookie, origin })).toBe(403);
    expect((await service.fetch("/api/ui/samples", { ...POST, headers: { cookie } })).status).toBe(403);
    expect((await service.fetch("/api/ui/sign-in", { ...POST, headers: { cookie } })).status).toBe(401);

    await withKey(service, ADMIN_KEY).json(`/api/v1/keys/${reader.id}/revoke`, POST);
    expect(await statusOf(service, { cookie })).toBe(401);
  });

  test("an empty bearer token is refused", async () => {
    expect(await statusOf(service, { authorization: "Bearer " })).toBe(401);
  });

  const signOut = (cookie) => service.fetch("/api/ui/sign-out", { ...POST, headers: { cookie } });

  test("signing out ends every copy of the cookie, and no other session", async () => {
    const { key } = await make("read");
    const [{ cookie }, other] = [await signIn(key), await signIn(key)];
    await signOut(cookie);
    expect(await statusOf(service, { cookie })).toBe(401);
    expect(await statusOf(service, { cookie: other.cookie })).toBe(200);
  });

  test("keys, revocations and sessions outlive the process, and no secret is in all that it printed", async () => {
    const admin = await make("admin");
    const [{ cookie }, ended] = [await signIn(admin.key), await signIn(admin.key)];
    await signOut(ended.cookie);
    const [fromEnvironment] = (await withKey(service, admin.key).json("/api/v1/keys")).keys;
    await withKey(service, admin.key).json(`/api/v1/keys/${fromEnvironment.id}/revoke`, POST);
    await exportOverGrpc(service, ADMIN_KEY, { resourceSpans: [] });
    await service.fetch(`/api/v1/runs/${admin.key}?key=${admin.key}`, { headers: { authorization: admin.key } });

    const { stdout, stderr } = await service.kill("SIGTERM");
    expect(stderr).toContain('"route":"/api/ui/sign-in"');
    for (const secret of secrets) expect(stdout + stderr).not.toContain(secret);

    await service.start();
    expect(await statusOf(service, { cookie })).toBe(200);
    expect(await statusOf(service, { cookie: ended.cookie })).toBe(401);
    expect(await statusOf(service, bearer(ADMIN_KEY))).toBe(401);
  });
});

describe("on loopback", () => {
  let service: Service;
  let payments: string;
  beforeAll(async () => {
    const dataDir = newDataDir();
    payments = await firstKey(["--data", dataDir], "payments", "first");
    // So the first server is still free to bring its own.
    expect(existsSync(join(dataDir, "secret"))).toBe(false);
    const args = ["--ingest-requests-per-second", "1", "--api-requests-per-second", "5"];
    service = await startService({ dataDir, args, env: { HEADWATER_SECRET: SECRET } });
  });
  afterAll(() => service.stop());

  test("no key is needed, but one that is given is checked, and chooses the project", async () => {
    expect(await service.json("/api/ui/session")).toMatchObject({ project: "default", scope: "admin", keyName: null });
    expect(await withKey(service, payments).json("/api/ui/session")).toMatchObject({ project: "payments" });
    for (const authorization of ["Bearer hw_wrong", payments])
      expect(await statusOf(service, { authorization })).toBe(401);
    expect(await service.json("/api/v1/keys")).toEqual({ keys: [] });
  });

  test("a request that a proxy passed on needs a key", async () => {
    for (const name of ["forwarded", "via", "x-forwarded-for", "x-real-ip"]) {
      expect(await statusOf(service, { [name]: "192.0.2.7" })).toBe(401);
    }
    expect(await statusOf(service, { "x-forwarded-for": "192.0.2.7", ...bearer(payments) })).toBe(200);
  });

  test("an empty bearer token, which a Collector sends when it is given none, is no key", async () => {
    for (const authorization of ["Bearer", "Bearer "]) expect(await statusOf(service, { authorization })).toBe(200);
    expect((await exportOverGrpc(service, " ", { resourceSpans: [] })).code).toBe(status.OK);
  });

  /** Several at once, so that some are over the rate however slow the machine is. */
  const burst = (send) => Promise.all(Array.from({ length: 30 }, send));

  test("a key over its rate is told when to come back, and holds up nobody else", async () => {
    const [busy, other] = [await makeKey(service, "", "admin"), await makeKey(service, "", "admin")];
    for (const [path, init] of [["/v1/traces", POST], ["/api/ui/session"]]) {
      const limited = (await burst(() => withKey(service, busy.key).fetch(path, init))).find((r) => r.status === 429);
      expect(limited.headers.get("retry-after")).toBe("1");
    }
    await sendSpans(withKey(service, other.key), [otlpSpan()]);
    await burst(() => sendSpans(service, []));
    // The client waits, and tries again.
    await createClient({ url: service.url, apiKey: busy.key }).runs();
  });

  test("over gRPC, that comes with the RetryInfo which makes a sender try again", async () => {
    const replies = await burst(() => exportOverGrpc(service, payments, { resourceSpans: [] }));
    const limited = replies.find(({ code }) => code === status.RESOURCE_EXHAUSTED);
    const { root } = protobuf.parse(`syntax = "proto3";
      message Status { int32 code = 1; string message = 2; repeated Any details = 3; }
      message Any { string type_url = 1; bytes value = 2; }
      message RetryInfo { Duration retry_delay = 1; }
      message Duration { int64 seconds = 1; }`);
    const { details } = root.lookupType("Status").decode(limited.metadata.get("grpc-status-details-bin")[0]);
    expect(details[0].typeUrl).toBe("type.googleapis.com/google.rpc.RetryInfo");
    expect(Number(root.lookupType("RetryInfo").decode(details[0].value).retryDelay.seconds)).toBe(1);
  });
});

test.each([
  [["--host", "0.0.0.0"], {}, /has none in force.*HEADWATER_ADMIN_KEY.*--auth off/],
  [["--auth", "required"], {}, /has none in force/],
  [["--auth", "required"], { HEADWATER_ADMIN_KEY: "short" }, /needs 32/],
])("with %j and %j, it does not start", async (args, env, message) => {
  // The port is taken, so a server that did try to listen would fail, with another message.
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const data = newDataDir();
  onTestFinished(() => {
    holder.close();
    rmSync(data, { recursive: true });
  });
  const ended = await runHeadwater(["serve", "--port", `${holder.address().port}`, "--data", data, ...args], { env });
  expect(ended).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
