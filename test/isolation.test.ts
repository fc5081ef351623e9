// No project can see another's data. Every route and MCP tool is tried, by keys and by people, with
// the requests in support/route-examples.ts.
import { status } from "@grpc/grpc-js";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { createApp } from "../server/src/http/app.ts";
import { ROUTES } from "../server/src/http/routes/index.ts";
import { signOn, startIdentityProvider } from "./support/identity-provider.ts";
import { ADMIN_KEY, exportOverGrpc, firstKey, makeKey, withKey } from "./support/keys.ts";
import {
  decidedRun,
  EXAMPLES,
  markedLog,
  markedRun,
  mcpRequest,
  TOOL_EXAMPLES,
  traceOf,
} from "./support/route-examples.ts";
import { judgeEnv, replayEnv, scriptedModel } from "./support/scripted-model.ts";
import { newDataDir, startService } from "./support/service.ts";
import { otlpRequest, sendSpans } from "./support/spans.ts";

// Alpha is the default project, which is where a route that forgot its caller would look.
const alpha = { marker: "alpha", project: "default", keys: { admin: ADMIN_KEY }, people: {} };
const bravo = { marker: "bravo", project: "bravo", keys: {}, people: {} };
const BOTH_WAYS = [
  [alpha, bravo],
  [bravo, alpha],
];
const TOO_WEAK = {
  ingest: ["read", "review"],
  read: ["ingest"],
  review: ["ingest", "read"],
  admin: ["ingest", "read", "review"],
};
const MAY = { viewer: ["read"], reviewer: ["read", "review"], admin: ["ingest", "read", "review", "admin"] };
const ROLES = Object.keys(MAY);

const accounts = { nobody: { groups: ["staff"] }, both: { groups: ["alpha-admin", "bravo-viewer"] } };
for (const { marker } of [alpha, bravo]) {
  for (const role of ROLES) accounts[`${marker}-${role}`] = { groups: [`${marker}-${role}`] };
  accounts[`${marker}-spare`] = { groups: [`${marker}-viewer`] };
}
const rules = [alpha, bravo].flatMap(({ marker, project }) =>
  ROLES.map((role) => ({ group: `${marker}-${role}`, project, role })),
);

let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
let service: Awaited<ReturnType<typeof startService>>;
let model: Awaited<ReturnType<typeof scriptedModel>>;
/** What bravo was told while alpha had no runs. */
const toldAlone = {};

/** `key` is by default the weakest that the route takes, and is not sent with a `cookie`. */
async function call(
  name,
  side,
  { key = undefined, cookie = "", headers = {}, example = EXAMPLES[name], ...values } = {},
) {
  const { method, scope } = ROUTES.find((route) => route.name === name);
  const fields = {
    run: "failed",
    marker: side.marker,
    project: side.project,
    keyId: side.spareId,
    hold: side.holdId,
    incident: side.incidentId,
    ...values,
  };
  const fill = (text) => text?.replace(/\{(run|marker|project|keyId|hold|incident)\}/g, (_, field) => fields[field]);
  const init = {
    method,
    redirect: "manual",
    headers: { ...example.headers, ...headers, cookie },
    body: fill(example.body),
  };
  const response = await withKey(service, cookie ? "" : (key ?? side.keys[scope])).fetch(fill(example.url), init);
  return { status: response.status, text: await response.text() };
}

const look = async (side, url) =>
  (await withKey(service, side.keys.admin).fetch(url.replace("{run}", "failed"))).text();
const allSealed = (side) =>
  vi.waitUntil(async () => JSON.parse(await look(side, "/api/v1/audit/records")).counts.unsealed === 0, 30_000);
const experimentsEnded = (side) =>
  vi.waitUntil(async () => !(await look(side, EXAMPLES.listExperiments.url)).includes('"running"'), 30_000);
const callTool = (name, side, values = {}) =>
  call("callMcp", side, {
    ...values,
    example: { url: "/mcp", ...mcpRequest("tools/call", { name, arguments: TOOL_EXAMPLES[name] }) },
  });

const names = (which) => ROUTES.filter((route) => which(EXAMPLES[route.name] ?? {}, route)).map(({ name }) => name);
const GUARDED = ROUTES.filter(({ scope }) => scope !== "public").map(({ name, scope }) => [name, scope]);
const READS = names((example) => !example.lands && !example.fixed);

beforeAll(async () => {
  model = await scriptedModel();
  provider = await startIdentityProvider({ publicUrl: "https://headwater.example.test", accounts, rules });
  const dataDir = newDataDir();
  bravo.keys.admin = await firstKey(["--data", dataDir], "bravo", "bravo's admin");
  service = await startService({
    dataDir,
    args: ["--auth", "required", "--api-requests-per-second", "0", "--judge", "--judge-quiet-seconds", "3600"],
    env: { HEADWATER_ADMIN_KEY: ADMIN_KEY, ...judgeEnv(model), ...replayEnv(model), ...provider.env() },
  });
  for (const side of [bravo, alpha]) {
    const make = (scope) => makeKey(service, side.keys.admin, scope, `${side.marker}'s ${scope}`);
    for (const scope of ["ingest", "read", "review"]) side.keys[scope] = (await make(scope)).key;
    for (const role of [...ROLES, "spare"]) side.people[role] = await signOn(service, `${side.marker}-${role}`);
    side.spareId = (await make("admin")).id;
    const runs = ["passed", "failed", ...(side === alpha ? ["lone"] : [])];
    await sendSpans(withKey(service, side.keys.ingest), [
      ...runs.flatMap((run) => markedRun(run, side.marker)),
      decidedRun(side.marker),
    ]);
    await vi.waitUntil(async () => JSON.parse(await look(side, "/api/v1/runs")).total === runs.length + 1, 30_000);
    const experiment = { url: EXAMPLES.startExperiment.url, body: '{ "event": "3", "samples": 2 }' };
    await call("startExperiment", side, { example: experiment });
    await experimentsEnded(side);
    await allSealed(side);
    const post = (url, body) =>
      withKey(service, side.keys.admin).json(url, { method: "POST", body: JSON.stringify(body) });
    side.holdId = (await post("/api/v1/holds", { run: "failed", reason: side.marker })).id;
    side.incidentId = JSON.parse(await look(side, "/api/v1/incidents")).incidents[0].id;
    await post("/api/v1/retention", { contentDays: 30 + runs.length, structureDays: null });
    if (side === bravo) for (const name of READS) if (EXAMPLES[name]) toldAlone[name] = await call(name, bravo);
  }
});
afterAll(() => service.stop().then(model.stop).then(provider.stop));

test("every route has an example in support/route-examples.ts, and so has every tool that the server lists", async () => {
  expect(Object.keys(EXAMPLES).sort()).toEqual(names(() => true).sort());
  const { text } = await call("callMcp", alpha, { example: { url: "/mcp", ...mcpRequest("tools/list", {}) } });
  const listed = JSON.parse(text).result.tools.map(({ name }) => name);
  expect(Object.keys(TOOL_EXAMPLES).sort()).toEqual(listed.sort());
});

test("no route is served but those of the table, the interface's pages and a refusal of metrics", () => {
  const served = createApp({ distDir: "" }, undefined, []).router.stack.flatMap(({ route }) => route?.path ?? []);
  const others = served.filter((path) => !ROUTES.some((route) => route.path.replace(/\{(\w+)\}/g, ":$1") === path));
  expect(others.filter((path) => /^\/(api|auth|v1|mcp)\b/.test(path))).toEqual(["/v1/metrics"]);
});

test("only these routes need no key, and a read key can change nothing", () => {
  const open = names((_, { scope }) => scope === "public");
  expect(open.sort()).toEqual([
    "beginSignOn",
    "checkAlive",
    "checkReady",
    "finishSignOn",
    "getMetrics",
    "getSignInTerms",
    "signOut",
  ]);
  expect(names(({ lands }, { scope }) => lands && scope === "read")).toEqual([]);
});

test.each(GUARDED)("%s refuses no key, an unknown key, and one without the scope %s", async (name, scope) => {
  for (const key of ["", "hw_unknown"]) expect((await call(name, bravo, { key })).status).toBe(401);
  for (const weak of TOO_WEAK[scope]) expect((await call(name, bravo, { key: bravo.keys[weak] })).status).toBe(403);
});

test.each(READS)("%s shows each project its own, and nothing of the other's", async (name) => {
  const texts = [];
  for (const [own, other] of BOTH_WAYS) {
    const { status, text } = await call(name, own);
    expect({ status, text }).toMatchObject({ status: 200 });
    const { figures, names: sign = "marker" } = EXAMPLES[name];
    if (!figures) expect(text).toContain(own[sign]);
    for (const foreign of [other.marker, other[sign]]) expect(text).not.toContain(foreign);
    texts.push(text);
  }
  expect(texts[0]).not.toBe(texts[1]);
  // A count can leak too, and it holds no marker.
  if (!EXAMPLES[name].changesWithTime) expect(texts[1]).toBe(toldAlone[name].text);
});

test.each(names(({ url }) => url?.includes("{run}")))(
  "%s does not find a run that only the other has",
  async (name) => {
    if (!EXAMPLES[name].lands) expect((await call(name, alpha, { run: "lone" })).status).toBe(200);
    for (const run of ["lone", traceOf("lone"), traceOf("lone").slice(0, 8)]) {
      const { status, text } = await call(name, bravo, { run });
      expect([status, text]).toEqual([404, expect.not.stringContaining("alpha")]);
    }
  },
);

test.each(Object.keys(TOOL_EXAMPLES))("the tool %s shows each project its own, and nothing else", async (name) => {
  for (const [own, other] of BOTH_WAYS) {
    const { text } = await callTool(name, own);
    expect(JSON.parse(text).result.isError).toBeUndefined();
    expect(text).toContain(own.marker);
    expect(text).not.toContain(other.marker);
  }
  expect((await callTool(name, bravo, { run: "lone" })).text).not.toContain("alpha");
});

test("an admin can neither list, make nor revoke another project's keys", async () => {
  for (const [own, other] of BOTH_WAYS) {
    const before = await look(other, "/api/v1/keys");
    const body = JSON.stringify({ name: "stray", scope: "admin", project: other.project });
    const replies = [
      await call("listKeys", own, { example: { url: `/api/v1/keys?project=${other.project}` } }),
      await call("createKey", own, { example: { url: "/api/v1/keys", body } }),
      await call("revokeKey", own, { keyId: other.spareId }),
    ];
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 404]);
    expect(await look(other, "/api/v1/keys")).toBe(before);
  }
});

describe("people", () => {
  const wishing = (cookie, { project }) => `${cookie}; ${cookie.split("=")[0]}_project=${project}`;
  const others = { nobody: "", both: "" };
  beforeAll(async () => {
    for (const name of Object.keys(others)) others[name] = await signOn(service, name);
  });

  /** The project that a request is let into, or the status of its refusal. It names another, so it changes nothing. */
  async function admittedTo(name, cookie) {
    const { status, text } = await call(name, bravo, { cookie, headers: { "x-headwater-project": "another" } });
    return status === 409 ? /is now in (\w+)/.exec(text)[1] : status;
  }

  test.each(GUARDED)(
    "%s lets in only the roles that have the scope %s, each to its own project",
    async (name, scope) => {
      const due = (role, { project }) => (MAY[role].includes(scope) ? project : 403);
      for (const role of ROLES)
        expect(await admittedTo(name, wishing(bravo.people[role], alpha))).toBe(due(role, bravo));
      expect(await admittedTo(name, wishing(others.both, alpha))).toBe(due("admin", alpha));
      expect(await admittedTo(name, wishing(others.both, bravo))).toBe(due("viewer", bravo));
      expect(await admittedTo(name, others.nobody)).toBe(403);
      expect(await admittedTo(name, bravo.people.admin.replace(".", "0."))).toBe(401);
    },
  );

  // A key is the only thing that can be traded for a session.
  test.each(READS.filter((name) => name !== "signIn"))(
    "%s shows a person nothing of the other project",
    async (name) => {
      const { scope } = ROUTES.find((route) => route.name === name);
      const cookie = wishing(bravo.people[ROLES.find((role) => MAY[role].includes(scope))], alpha);
      expect(await call(name, bravo, { cookie })).toEqual({ status: 200, text: expect.not.stringContaining("alpha") });
    },
  );

  test("nobody switches to a project without a role there, or ends the session of someone who has none in theirs", async () => {
    const cookie = bravo.people.admin;
    expect((await call("switchProject", alpha, { cookie })).status).toBe(403);
    const [{ id }] = JSON.parse(await look(alpha, "/api/v1/sessions")).sessions.filter((one) => one.subject !== "both");
    for (const body of [{ id }, { subject: "alpha-admin" }, { subject: "nobody" }]) {
      const example = { url: "/api/v1/sessions/end", body: JSON.stringify(body) };
      expect((await call("endSessions", bravo, { cookie, example })).status).toBe(404);
    }
    expect(await look(bravo, "/api/v1/sessions")).not.toMatch(/alpha|default/);
  });

  test("an admin ends a session in their own project, and in no other", async () => {
    const example = { url: "/api/v1/sessions/end", body: '{ "subject": "both" }' };
    expect((await call("endSessions", bravo, { example })).status).toBe(200);
    const { text } = await call("getSession", alpha, { cookie: wishing(others.both, bravo) });
    expect(JSON.parse(text)).toMatchObject({ project: "default", projects: ["default"] });
    expect((await call("endSessions", alpha, { example })).status).toBe(200);
    expect((await call("getSession", alpha, { cookie: others.both })).status).toBe(401);
  });

  test("the judge is offered over MCP to a reviewer, and not to a viewer", async () => {
    const example = { url: "/mcp", ...mcpRequest("tools/list", {}) };
    const listed = async (role) => (await call("callMcp", bravo, { cookie: bravo.people[role], example })).text;
    expect(await listed("reviewer")).toContain('"review_run"');
    expect(await listed("viewer")).not.toContain('"review_run"');
  });
});

describe("a write changes its own project, and not the other", () => {
  async function landsInBravo(url, write) {
    const before = [await look(alpha, url), await look(bravo, url)];
    await write();
    expect(await look(bravo, url)).not.toBe(before[1]);
    expect(await look(alpha, url)).toBe(before[0]);
  }

  test.each(names(({ lands }) => lands))("%s", (name) =>
    landsInBravo(EXAMPLES[name].lands, async () => {
      expect(await call(name, bravo)).toEqual({ status: 200, text: expect.not.stringContaining("alpha") });
      if (name === "startExperiment") await experimentsEnded(bravo);
    }),
  );

  test.each([
    ["trace", JSON.parse(otlpRequest(markedRun("by-grpc-trace", "bravo")))],
    ["logs", markedLog("by-grpc-logs", "bravo")],
  ])("gRPC, with %s", (signal, request) =>
    landsInBravo(`/api/v1/runs/${traceOf(`by-grpc-${signal}`)}/report`, async () => {
      const codeWith = async (key) => (await exportOverGrpc(service, key, request, signal)).code;
      for (const key of ["", "hw_unknown"]) expect(await codeWith(key)).toBe(status.UNAUTHENTICATED);
      expect(await codeWith(bravo.keys.read)).toBe(status.PERMISSION_DENIED);
      expect(await codeWith(bravo.keys.ingest)).toBe(status.OK);
    }),
  );
});

test.each(names(({ fixed }) => fixed))("after all that, %s holds nothing of any project's", async (name) => {
  const { status = 200 } = EXAMPLES[name];
  expect(await call(name, bravo)).toEqual({ status, text: expect.not.stringMatching(/alpha|bravo|\blone\b/) });
});
