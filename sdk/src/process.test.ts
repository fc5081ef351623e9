// What only a process of its own can show: exits, and OpenTelemetry's globals.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { startReceiver } from "./testing/receiver.ts";

const here = fileURLToPath(new URL(".", import.meta.url));

async function runScript(url, script, env = {}) {
  const contents = `import { headwater } from "./index.ts"; const hw = headwater({ service: "script" }); ${script}`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: here },
    bundle: true,
    format: "esm",
    platform: "node",
    external: ["@opentelemetry/*"],
    write: false,
  });
  return new Promise((resolve) => {
    const options = { cwd: here, env: { ...env, HEADWATER_URL: url } };
    const child = execFile(process.execPath, ["--input-type=module"], options, (_, stdout, stderr) =>
      resolve({ code: child.exitCode ?? child.signalCode, stdout, stderr }),
    );
    child.stdin.end(outputFiles[0].text);
  });
}

test.each([
  ["simply ends", `hw.run("job", () => {})`, 0, "completed"],
  ["calls process.exit", `hw.run("job", () => {}); process.exit(3)`, 3, "completed"],
  ["dies of an uncaught error", `await hw.run("job", async () => { throw new Error("boom") })`, 1, "failed"],
  ["leaves a rejection unhandled", `hw.run("job", async () => { throw new Error("boom") })`, 1, "failed"],
])("a script that %s delivers its spans and keeps its exit code", async (_, script, code, status) => {
  const { url, span } = await startReceiver();
  const ended = await runScript(url, script);
  expect(ended.code).toBe(code);
  expect(ended.stderr).not.toContain("headwater:");
  expect(span("job").attributes["headwater.run.status"]).toBe(status);
});

test("what is too large at exit is split", async () => {
  const { url, spans } = await startReceiver((body) => (body.length > 15_000 ? 413 : 200));
  const { stderr } = await runScript(url, `for (let n = 0; n < 25; n++) hw.tool("echo", () => n)(); process.exit()`);
  expect([stderr, spans().length]).toEqual(["", 25]);
});

test("SIGTERM ends a busy process at once, which it would not if the SDK listened for it", async () => {
  const { url } = await startReceiver();
  const script = `hw.run("job", () => {}); process.kill(process.pid); for (const end = Date.now() + 5000; Date.now() < end; ); console.log("went on")`;
  expect(await runScript(url, script)).toMatchObject({ code: "SIGTERM", stdout: "" });
});

test("a script that exits on SIGTERM delivers its spans", async () => {
  const { url, spans } = await startReceiver();
  const script = `process.on("SIGTERM", () => process.exit(143)); setInterval(() => {}, 1000);
    hw.run("job", () => {}); process.kill(process.pid);`;
  expect([(await runScript(url, script)).code, spans().length]).toEqual([143, 1]);
});

test("what is sent at exit carries the key, and a denial says what to do", async () => {
  const { url, requests } = await startReceiver([401]);
  const keyed = `headwater({ service: "keyed", apiKey: "hw_wrong" }).run("job", () => {}); process.exit(3)`;
  const { code, stderr } = await runScript(url, keyed);
  expect([code, requests[0].headers.authorization]).toEqual([3, "Bearer hw_wrong"]);
  expect(stderr).toMatch(/HTTP 401.*HEADWATER_API_KEY.*only until this process ends/);
  expect(stderr).not.toContain("hw_wrong");
});

test("a stream left half read does not hold the process, and its step is delivered", async () => {
  const { url, span } = await startReceiver();
  const script = `globalThis.kept = hw.tool("count", function* () { yield* [1, 2]; })(); kept.next();`;
  expect((await runScript(url, script)).code).toBe(0);
  expect(span("count").attributes).toMatchObject({ "headwater.status": "unknown", "gen_ai.tool.call.result": "[1]" });
});

test("a run left open does not hold the process, and its effect is known to have started", async () => {
  const { url, all, spans } = await startReceiver();
  const script = `hw.run("job", hw.tool("pay", () => new Promise(() => {}), { effect: "irreversible" }))`;
  expect((await runScript(url, script)).code).toBe(0);
  expect(all().map(({ name }) => name)).toEqual(["run job", "execute_tool pay"]);
  expect(spans()).toEqual([]);
});

test.each(["stopped", "silent", "misspelt"])("a %s collector gets one warning, and the script ends", async (fault) => {
  const { url, close } = await startReceiver([0, 0, 0]);
  if (fault === "stopped") close();
  const script = `for (const n of [1, 2]) { hw.run("job", () => console.log(n)); await new Promise((go) => setTimeout(go, 300)); }`;
  const { code, stdout, stderr } = await runScript(
    url.replace("//", fault === "misspelt" ? "// " : "//me:secret@"),
    script,
  );
  expect([code, stdout]).toEqual([0, "1\n2\n"]);
  expect(stderr).toMatch(/^headwater: could not send spans to [^\n]*127\.0\.0\.1[^\n]*\n$/);
  expect(stderr).not.toContain("secret");
});

const APPLICATION = `
  import { context, trace } from "@opentelemetry/api";
  import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
  import { AlwaysOffSampler, TracerProvider } from "@opentelemetry/sdk-trace";
  const register = (options) => console.log(
    trace.setGlobalTracerProvider(new TracerProvider(options)),
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable()));
  const inSpan = (name, work) => trace.getTracer("app").startActiveSpan(name, (span) => { work?.(); span.end(); });`;

test("with no provider, the SDK sets one up that brings a library's spans along", async () => {
  const { url, span } = await startReceiver();
  await runScript(url, `${APPLICATION} hw.run("job", () => inSpan("query"))`);
  expect(span("query").parentSpanId).toBe(span("job").spanId);
});

test("an application's provider can be registered afterwards, and its spans nest both ways", async () => {
  const { url, span } = await startReceiver();
  const script = `${APPLICATION} register({ spanProcessors: [hw.spanProcessor()] });
    inSpan("request", () => hw.run("job", () => inSpan("query")))`;
  expect((await runScript(url, script)).stdout).toBe("true true\n");
  expect([span("job").parentSpanId, span("query").parentSpanId]).toEqual([span("request").spanId, span("job").spanId]);
});

test("the application's sampler, limits and exporter headers do not reach the SDK's spans", async () => {
  const { url, span, requests } = await startReceiver();
  const script = `${APPLICATION} register({ sampler: new AlwaysOffSampler() });
    inSpan("request", () => hw.run("job", () => {
      for (let n = 0; n < 200; n++) trace.getActiveSpan().setAttribute("app." + n, n);
    }));
    await hw.shutdown();`;
  const env = {
    OTEL_TRACES_SAMPLER: "always_off",
    OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT: "2",
    OTEL_EXPORTER_OTLP_HEADERS: "vendor-key=k",
  };
  await runScript(url, script, env);
  expect(span("job").attributes).toMatchObject({ "app.199": 199, "headwater.run.status": "completed" });
  expect(requests[0].headers).not.toHaveProperty("vendor-key");
});
