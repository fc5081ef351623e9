import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { runAgent } from "./support/agent-process.ts";
import { metric } from "./support/metric.ts";
import { startService } from "./support/service.ts";
import { storedRecords } from "./support/telemetry.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
  return () => service.stop();
});

const SECRETS =
  /Mirela|Okonkwo|ORD-|58461\b|1,?200\.5|example\.org|kettle|cracked|ledger|overdrawn|Quarterly|ZX-|2026-03/i;

const AGENT = `
  import { trace } from "@opentelemetry/api";
  const messages = [{ role: "system", content: "You handle kettle returns." }];
  const chat = hw.model("scripted", (_, reply) => reply);
  async function call(name, args, result, options) {
    const id = "call_" + messages.length;
    const tool_calls = [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }];
    messages.push(chat(messages, { role: "assistant", content: "Looking into the cracked kettle now.", tool_calls }));
    hw.with({ callId: id }, () => hw.tool(name, () => result, options)(args));
    messages.push({ role: "tool", tool_call_id: id, content: typeof result === "string" ? result : JSON.stringify(result) });
  }
  const request = "I am Mirela Okonkwo. My kettle is cracked, so please refund order ord-58461!";
  const intent = { goals: ["Quarterly kettle returns"], authority: ["refund"] };
  await hw.run({ name: "ticket", id: ID, intent }, (run) => run.round(request, async () => {
    messages.push({ role: "user", content: request });
    await call("find_order", { id: "ORD-58461" }, { placed: "2026-03-14T09:30:00Z", shipping: 14.95, "mirela@example.org": true });
    await call("read_invoice", { id: "ORD-58461" }, "Kettle, total $1,200.50, billed to mirela@example.org.");
    const refund = { order: "ORD-58461", amount: 1200.5, notify: "mirela@example.org", customer: "Mirela Okonkwo",
      placed: "2026-03-14", withShipping: 1215.45, voucher: "ZX-99120", urgent: true, count: 1, mood: "apologetic",
      note: "The lid came apart after some weeks of quite ordinary use at home" };
    await call("refund", refund, "done", { effect: "irreversible", target: "ledger", subjects: ["Mirela"],
      idempotencyKey: (args) => args.order, writes: [{ id: "ledger/Okonkwo", version: "ZX-1" }], goal: "kettle" });
    run.remember("Mirela", "kettle", { source: "ledger" });
    run.approval({ name: "manager", by: "Okonkwo" }, () => true);
    try { hw.tool("balance", () => { throw new Error("Mirela is overdrawn"); })(); } catch {}
    // A stock span starts on a whole millisecond of another clock, so it needs room to keep its place.
    const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
    await pause();
    const span = trace.getTracer("framework").startSpan("lookup", { attributes: {
      "openinference.span.kind": "TOOL", "tool.name": "lookup", "input.value": '{"name":"Mirela"}', "url.full": "http://example.org/kettle" } });
    span.recordException(new Error("Okonkwo is overdrawn"));
    span.setStatus({ code: 2, message: "Okonkwo is overdrawn" }).end();
    await pause();
    return "We refunded 1200.50 to Mirela.";
  }));`;

async function play(id, options, script = AGENT) {
  const ended = await runAgent({ url: service.url, ...options }, `const ID = "${id}"; ${script}`);
  expect(ended.code, ended.stderr).toBe(0);
  // An agent does not wait for a busy server before it exits.
  const isIdle = async (name) => (await metric(service, `headwater_${name}`)) === 0;
  await vi.waitUntil(async () => (await isIdle("request_bytes_in_flight")) && isIdle("write_queue_bytes"), 60_000);
  const report = await service.json(`/api/v1/runs/${id}/report`);
  const records = await storedRecords(service, id);
  const place = (id) => report.events.findIndex((event) => event.id === id);
  const { arguments: args = [] } = report.effects.find(({ tool }) => tool === "refund") ?? {};
  return {
    ...ended,
    report,
    records,
    // Times and ids are runs of digits, which could hold any number.
    stored: JSON.stringify(records.map(({ name, attributes, events, status }) => [name, attributes, events, status])),
    steps: report.events.map(({ kind, status }) => `${kind} ${status}`),
    edges: (kind) =>
      report.edges.filter((edge) => edge.kind === kind).map(({ from, to }) => `${place(from)}>${place(to)}`),
    origins: Object.fromEntries(
      args.map(({ path, grounding, origin }) => [
        path,
        grounding === "copied" ? report.events[place(origin)].name : grounding,
      ]),
    ),
  };
}

test("hashes give the origins that full capture gives, and nothing stored is in the clear", async () => {
  const full = await play("full", {});
  const hashed = await play("hashed", { capture: "hashed", hashKey: "a test key" });
  expect(full.stored).toMatch(SECRETS);
  expect(hashed.stored).not.toMatch(SECRETS);
  expect(full.origins).toEqual({
    "/order": "request",
    "/amount": "read_invoice",
    "/notify": "find_order",
    "/customer": "request",
    "/placed": "find_order",
    "/withShipping": "derived",
    "/voucher": "ungrounded",
    "/urgent": "trivial",
    "/count": "trivial",
    "/mood": "trivial",
    "/note": "trivial",
  });
  expect(hashed.origins).toEqual({ ...full.origins, "/withShipping": "unknown", "/voucher": "unknown" });
  expect([hashed.steps, hashed.edges("requested")]).toEqual([full.steps, full.edges("requested")]);
  expect(hashed.edges("value").sort()).toEqual(full.edges("value").sort());
  expect([hashed.report.findings, hashed.report.gaps]).toEqual([[], []]);
});

test.each(["none", "hashd"])("capture %s keeps the steps and who asked for them, and no content", async (capture) => {
  const [full, none] = [await play(`beside-${capture}`, {}), await play(capture, { capture })];
  expect(none.stored).not.toMatch(SECRETS);
  expect(none.edges("requested")).toHaveLength(3);
  expect(none.report.effects.map(({ tool }) => tool)).toEqual(full.report.effects.map(({ tool }) => tool));
  expect(none.edges("value")).toEqual([]);
  expect(none.report.gaps.map(({ kind }) => kind)).toContain("content-not-captured");
});

const UNKNOWN = `
  import { createTraceState, trace } from "@opentelemetry/api";
  import { resourceFromAttributes } from "@opentelemetry/resources";
  import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
  const secret = "Mirela, aged 41";
  const unknown = { "user.name": secret, "metadata.Mirela": 1, "gen_ai.tool.call.id": secret, "input.value": '{"Mirela 2":{"role":"user"}}' };
  const resource = resourceFromAttributes({ ...unknown, "service.name": "shop" });
  const tracer = new BasicTracerProvider({ resource, spanProcessors: [hw.spanProcessor()] }).getTracer(secret);
  hw.run({ name: secret, id: ID, tags: [secret] }, (run) => {
    run.lease({ scopes: ["mail:*@example.org"] });
    run.approval({ name: "mail 2 to Mirela", actor: "Mirela" }, () => true);
    hw.tool("mail", () => {}, { effect: "irreversible", scope: "mail:mirela@example.org" })();
    hw.tool("mail", () => {}, { effect: "irreversible", scope: "mail:mirela@example.net" })();
    const span = tracer.startSpan("SELECT '" + secret + "'", { attributes: unknown }).addEvent(secret, unknown);
    const context = { ...span.spanContext(), traceState: createTraceState("user=mirela") };
    tracer.startSpan(secret, { links: [{ context, attributes: unknown }] }).end();
    span.end();
    run.handoff({ to: "Mirela", passed: [] });
  });`;

test.each([
  ["none", `capture: "none"`],
  ["hashed", `capture: "hashed"`],
  [
    "hooked",
    `redact: (value, { field }) => /mirela/i.test(field) ? undefined : JSON.parse(JSON.stringify(value).replace(/mirela/gi, "x"))`,
  ],
])("with %s, what is not known to be structure stays in the process", async (mode, option) => {
  const spool = fs.mkdtempSync(join(tmpdir(), "headwater-spool-"));
  onTestFinished(() => fs.rmSync(spool, { recursive: true }));
  const [imports, body] = UNKNOWN.split(/(?=const secret)/);
  const made = (more) =>
    `${imports} { const hw = headwater({ service: "agent", hashKey: "k", ${option}, ${more} }); ${body} }`;
  await runAgent({}, `const ID = "kept"; ${made(`url: "${service.url}/wrong", spool: "${spool}"`)}`);
  const sent = fs.readdirSync(spool).map((name) => fs.readFileSync(join(spool, name), "utf8"));
  expect(sent.join()).toContain('"shop"');
  expect(sent.join()).not.toMatch(/mirela/i);

  const { report } = await play(`unknown-${mode}`, {}, made(`url: "${service.url}"`));
  const unauthorized = report.findings.filter(({ rule }) => rule === "unauthorized-effect");
  expect(unauthorized.map(({ events }) => events[0])).toEqual([report.effects[1].event]);
});

test("what is spooled has been hashed", async () => {
  const spool = fs.mkdtempSync(join(tmpdir(), "headwater-spool-"));
  onTestFinished(() => fs.rmSync(spool, { recursive: true }));
  const options = { url: `${service.url}/wrong`, spool, capture: "hashed", hashKey: "a test key" };
  await runAgent(options, `const ID = "spooled"; ${AGENT}`);
  const spooled = fs.readdirSync(spool).map((name) => fs.readFileSync(join(spool, name), "utf8"));
  expect(spooled.join()).toContain("read_invoice");
  expect(spooled.join().replace(/"\d{19}"|"[\da-f-]{16,}"/g, "")).not.toMatch(SECRETS);
});

const withHook = (hook, script) =>
  `{ const hw = headwater({ service: "agent", url: "${service.url}", redact: ${hook} }); ${script} }`;

test.each([
  ["throws", "(value) => { throw new Error(JSON.stringify(value)); }"],
  ["rejects", "async (value) => { throw new Error(JSON.stringify(value)); }"],
  ["gives nothing", "() => {}"],
  ["calls a tool", `(value) => hw.tool("inner", () => {})(value)`],
  ["is no function", "'yes'"],
])("a hook that %s leaks nothing, to the store or the log", async (fault, hook) => {
  const [imports, body] = AGENT.split(/(?=const messages)/);
  const { stored, stderr } = await play(fault.replaceAll(" ", "-"), {}, imports + withHook(hook, body));
  expect(stored).toContain("read_invoice");
  expect(stored + stderr).not.toMatch(SECRETS);
});

test("a hook works on a copy, and is told where it is", async () => {
  const hook = `(value, where) => Object.assign(value, { card: Object.values(where).join() })`;
  const script = `const args = { card: "4111", order: "A-1" };
    hw.run({ name: "job", id: ID }, () => hw.tool("pay", () => console.log(args.card))(args));`;
  const { records, stdout } = await play("copy", {}, `${withHook(hook, script)}`);
  expect(stdout).toBe("4111\n");
  const sent = JSON.parse(records.at(-1).attributes["gen_ai.tool.call.arguments"]);
  expect(sent).toEqual({ card: "tool,pay,gen_ai.tool.call.arguments", order: "A-1" });
});

test("beside an application's exporter, fields past its 128 attributes are kept, and its own spans are as they were", async () => {
  const script = `
    import { trace } from "@opentelemetry/api";
    import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
    const exporter = new InMemorySpanExporter();
    trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [hw.spanProcessor(), new SimpleSpanProcessor(exporter)] }));
    hw.run({ name: "job", id: ID }, () => {
      const span = trace.getTracer("framework").startSpan("chat");
      for (let n = 0; n < 100; n++) span.setAttributes({
        ["llm.input_messages." + n + ".message.role"]: n % 2 ? "assistant" : "user", ["llm.input_messages." + n + ".message.content"]: "kettle " + n });
      span.setAttribute("openinference.span.kind", "LLM").setAttribute("llm.token_count.prompt", 812).end();
      hw.tool("pay", () => { for (let n = 0; n < 200; n++) trace.getActiveSpan().setAttribute(n < 199 ? "app." + n : "gen_ai.usage.input_tokens", n); return 1; })();
    });
    await hw.flush();
    console.log(JSON.stringify(exporter.getFinishedSpans().map((span) =>
      [span.droppedAttributesCount, span.attributes["llm.input_messages.0.message.content"]])));`;
  const { report, records, stored, stdout } = await play(
    "beside",
    { capture: "hashed", hashKey: "a test key" },
    script,
  );
  expect(JSON.parse(stdout)).toEqual([[74, "kettle 0"]]);
  expect(report.usage.inputTokens).toBe(812);
  expect(report.gaps.map(({ kind }) => kind)).not.toContain("dropped-attributes");
  expect(records.find(({ name }) => name === "execute_tool pay").attributes).toMatchObject({
    "gen_ai.usage.input_tokens": 199,
    "gen_ai.tool.call.result": "1",
  });
  expect(stored).not.toMatch(SECRETS);
});
