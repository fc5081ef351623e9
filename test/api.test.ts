import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:net";
import { EventDetail, Problem, Report, RunPage, Slice, Why } from "@headwater/model";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROUTES } from "../server/src/http/routes/index.ts";
import { decidedRun, EXAMPLES } from "./support/route-examples.ts";
import { startService } from "./support/service.ts";
import { otlpSpan, refundRun, sendSpans, toolSpan } from "./support/spans.ts";

const RUN_ID = "ticket 48/12?%'é.json";
const RUN = `/api/v1/runs/${encodeURIComponent(RUN_ID)}`;
const spans = refundRun(RUN_ID);

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
  await sendSpans(service, [...spans, otlpSpan({ at: 50 }), otlpSpan({ at: 60 })]);
});
afterAll(() => service.stop());

async function metric(line) {
  const lines = (await (await service.fetch("/metrics")).text()).split("\n");
  return Number(lines.find((text) => text.startsWith(`${line} `))?.slice(line.length) ?? 0);
}

test("an MCP handshake is stored, and is no run of the list", async () => {
  const greeting = otlpSpan({ name: "initialize", attributes: { "mcp.method.name": "initialize" } });
  await sendSpans(service, [greeting]);
  const [list, facets] = await Promise.all(["runs", "facets"].map((path) => service.json(`/api/v1/${path}`)));
  expect([list.total, facets.total]).toEqual([3, 3]);
  expect((await service.json(`/api/v1/runs/${greeting.traceId}/report`)).events).toHaveLength(1);
});

test("the list shows runs straight after the 200, filtered and in pages", async () => {
  const first = RunPage.parse(await service.json("/api/v1/runs?limit=2&status="));
  const second = await service.json(`/api/v1/runs?limit=2&cursor=${first.nextCursor}`);
  expect([first.total, first.runs.length]).toEqual([3, 2]);
  expect(second).toMatchObject({ runs: [{ id: RUN_ID }], nextCursor: null });
  expect((await service.json("/api/v1/runs?agent=clerk&service=shop&text=TICKET")).runs).toEqual(second.runs);
});

test("the answers about a run fit their schemas and agree with each other", async () => {
  const report = Report.parse(await service.json(`${RUN}/report`));
  const [lookup, refund] = ["find_order", "refund_order"].map((name) => report.events.find((e) => e.name === name).id);

  const why = Why.parse(await service.json(`${RUN}/why?event=refund_order`));
  expect(why.arguments).toContainEqual(expect.objectContaining({ path: "/order", origin: lookup }));

  const slice = Slice.parse(await service.json(`${RUN}/slice?causes=${refund}&context=false&minConfidence=0.1`));
  expect(slice.query).toMatchObject({ causes: refund, minConfidence: 0.1 });
  expect(slice.events.map((event) => event.id)).toContain(lookup);

  const detail = EventDetail.parse(await service.json(`${RUN}/events/${encodeURIComponent(refund)}`));
  expect(detail.input).toEqual({ order: "ORD-55213", amount: 412.5 });
});

test("a run answers to a trace id and to a prefix", async () => {
  for (const name of [spans[3].traceId, spans[0].traceId.slice(0, 8)]) {
    expect((await service.json(`/api/v1/runs/${name}/report`)).run.id).toBe(RUN_ID);
  }
});

test("an analysis is reused until the run changes", async () => {
  const span = otlpSpan();
  const misses = () => metric('headwater_questions_total{cache="miss"}');
  const events = async () => (await service.json(`/api/v1/runs/${span.traceId}/report`)).events.length;
  const before = await misses();
  for (let delivery = 0; delivery < 3; delivery++) {
    await sendSpans(service, [span]);
    expect(await events()).toBe(1);
  }
  expect(await misses()).toBe(before + 1);
  await sendSpans(service, [otlpSpan({ traceId: span.traceId, parentSpanId: span.spanId })]);
  expect(await events()).toBe(2);
});

test.each([
  ["/api/v1/runs?limit=many", 400, '"limit"'],
  ["/api/v1/runs?limit=0", 400, '"limit"'],
  ["/api/v1/runs?limit=1&limit=2", 400, '"limit" is given more than once'],
  ["/api/v1/runs?status=broken", 400, '"status"'],
  ["/api/v1/runs?staus=failed", 400, '"staus"'],
  ["/api/v1/runs?cursor=abc", 400, "cursor"],
  [`${RUN}/slice?context=maybe`, 400, '"context"'],
  [`${RUN}/slice?minConfidence=2`, 400, '"minConfidence"'],
  [`${RUN}/why?event=nothing`, 404, "nothing"],
  ["/api/v1/runs/no-such-run/report", 404, "no-such-run"],
  ["/api/v1/runs/%00%27/report", 404, "No run"],
  ["/api/v1/runs/%E0%A4/report", 400, "%E0%A4"],
  ["/api/v1/nothing", 404, "/api/v1/nothing"],
  ["/api/v1/import", 405, "POST"],
])("GET %s gets a %i that names the cause", async (path, status, cause) => {
  const response = await service.fetch(path);
  expect([response.status, response.headers.get("content-type")]).toEqual([
    status,
    "application/problem+json; charset=utf-8",
  ]);
  expect(Problem.parse(await response.json())).toMatchObject({ status, detail: expect.stringContaining(cause) });
});

test("a foreign Host or Origin is refused", async () => {
  const { port } = new URL(service.url);
  const status = (headers) =>
    new Promise((resolve, reject) => {
      get(`${service.url}/api/v1/runs`, { headers }, (res) => resolve(res.resume().statusCode)).on("error", reject);
    });
  for (const host of ["example.test", `localhost.example.test:${port}`, `127.0.0.1.example.test:${port}`]) {
    expect(await status({ host })).toBe(403);
  }
  for (const origin of ["https://example.test", "null", "http://127.0.0.1:1"])
    expect(await status({ origin })).toBe(403);
  expect(await status({ origin: service.url })).toBe(200);
  expect(await status({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(200);
});

test("the OpenAPI description has the schemas, and each GET in it answers", async () => {
  const { paths } = await service.json("/api/v1/openapi.json");
  expect(paths["/api/v1/runs"].get.parameters).toContainEqual(
    expect.objectContaining({ name: "limit", required: false, schema: expect.objectContaining({ maximum: 1000 }) }),
  );
  expect(Object.keys(paths).filter((path) => path.startsWith("/api/ui"))).toEqual([]);
  const { schema } = paths["/api/v1/runs/{id}/report"].get.responses[200].content["application/json"];
  expect(schema.required).toEqual(Object.keys(Report.shape));
  const statuses = schema.properties.run.properties.status.anyOf;
  expect(statuses).toEqual([{ type: "string", enum: expect.arrayContaining(["failed"]) }, { type: "string" }]);
  const rival = { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "rival" };
  const writer = otlpSpan({ attributes: rival });
  const inWriter = { traceId: writer.traceId, parentSpanId: writer.spanId };
  await sendSpans(service, [writer, toolSpan("write_file", { path: "notes.txt", content: "hi" }, "ok", inWriter)]);
  const decided = decidedRun("kim");
  await sendSpans(service, [decided]);
  const needed = { "/api/v1/blast-radius": "?tool=refund_order", "/api/v1/compare": "?by=agent&a=clerk&b=rival" };
  for (const path of Object.keys(paths).filter((name) => paths[name].get)) {
    const filled = path
      .replace("{id}/file-history", `${writer.traceId}/file-history?file=notes.txt`)
      .replace(/\{id\}\/case$/, `${decided.traceId}/case?event=3`)
      .replace(/\{(?:id|other)\}/g, spans[0].traceId)
      .replace("{event}", "1")
      .replace("{format}", "gexf");
    const response = await service.fetch(filled + (needed[path] ?? ""));
    expect([path, response.status]).toEqual([path, 200]);
  }
});

test("the UI is served at / and at a run's address, under a strict policy", async () => {
  for (const path of ["/", `/runs/${encodeURIComponent(RUN_ID)}`]) {
    const response = await service.fetch(path);
    const policy = response.headers.get("content-security-policy");
    expect(policy).toContain("default-src 'self'");
    expect(policy).not.toMatch(/unsafe|upgrade-insecure/);
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await response.text());
    const asset = await fetch(new URL(script, response.url));
    expect(asset.headers.get("content-type")).toContain("javascript");
  }
});

test("the samples are made by running the examples", async () => {
  const accepted = () => metric('headwater_records_total{result="accepted"}');
  const before = await accepted();
  const { runIds } = await service.json("/api/ui/samples", { method: "POST" });
  const samples = (await service.json("/api/v1/runs")).runs.filter((run) => runIds.includes(run.id));
  expect(samples).toHaveLength(runIds.length);
  expect(samples.map((run) => run.status)).toContain("failed");
  expect(await accepted()).toBeGreaterThan(before);
});

test("none of that was worth a log line", () => {
  expect(service.stderr()).not.toContain('"level"');
});

test("a client that disconnects is no error, on any route", async () => {
  const before = service.stderr();
  const { port, host } = new URL(service.url);
  for (const { name, method } of ROUTES) {
    if (!EXAMPLES[name]?.url || !["get", "post"].includes(method)) continue;
    // One that reads goes before its answer. One that writes goes in the middle of its body.
    if (method === "post" && !EXAMPLES[name].body) continue;
    const path = EXAMPLES[name].url.replace("{run}", encodeURIComponent(RUN_ID));
    const rest = method === "get" ? "\r\n" : "Content-Type: application/json\r\nContent-Length: 99\r\n\r\n{";
    const socket = connect(Number(port), "127.0.0.1").on("error", () => {});
    socket.resume().end(`${method.toUpperCase()} ${path} HTTP/1.1\r\nHost: ${host}\r\n${rest}`);
    await once(socket, "close");
  }
  await (await service.fetch("/api/v1/steps.csv")).text();
  await service.json(`${RUN}/bundle`);
  expect(service.stderr().slice(before.length)).toBe("");
});
