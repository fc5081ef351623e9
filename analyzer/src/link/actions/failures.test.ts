import { expect, test } from "vitest";
import { declared, explain, tool } from "../../testing/spans.ts";

const statusOf = (name, output, attributes) =>
  explain(declared([tool(name, { q: "x" }, output, {}, attributes)])).steps[0].status;
const text = (words) => [{ type: "text", text: words }];

// biome-ignore format: a table
test.each([
  ["ADK", "get_stock", { id: "adk-1", name: "get_stock", response: { status: "error", error_message: "shut" } }],
  ["Gemini", "get_stock", { functionResponse: { name: "get_stock", response: { error: "shut" } } }],
  ["Bedrock", "get_stock", { toolResult: { toolUseId: "t1", status: "error", content: [{ text: "shut" }] } }],
  ["Strands", "get_stock", { toolUseId: "t1", status: "error", content: [{ text: "shut" }] }],
  ["Anthropic", "get_stock", { type: "tool_result", tool_use_id: "t1", is_error: true, content: "shut" }],
  ["LangChain", "get_stock", { type: "tool", tool_call_id: "t1", status: "error", content: "shut" }],
  ["Responses", "apply_patch", { type: "apply_patch_call_output", call_id: "c1", status: "failed", output: "no match" }],
  ["MCP", "get_stock", { content: text("shut"), isError: true }],
  ["MCP in JSON-RPC", "get_stock", { jsonrpc: "2.0", id: 4, result: { content: text("shut"), isError: true } }],
  ["JSON-RPC", "get_stock", { jsonrpc: "2.0", id: 4, error: { code: -32602, message: "shut" } }],
  ["MCP, in words", "get_stock", { content: text("Error: shut"), isError: false }],
  ["MCP, as Python prints it", "get_stock", "meta=None content=[TextContent(type='text', text='shut')] isError=True"],
  ["a printed dictionary", "get_stock", "{'status': 'error', 'message': \"it's shut\", 'data': None}"],
  ["a nested status", "get_stock", { result: { status: "ERROR", message: "shut" } }],
  ["a wide envelope", "get_stock", { success: false, error: "shut", data: null, request_id: "r1", retryable: true }],
  ["a return code", "run", { stdout: "", stderr: "", return_code: "2" }],
  ["an exit code after a vaguer key", "run", { status: 0, code: "", stdout: "", exit_code: 1 }],
  ["a return code in tags", "run", "<returncode>127</returncode>\n<output>sh: nope</output>"],
  ["a shell's outcome", "run", [{ stdout: "", stderr: "no", outcome: { type: "exit", exit_code: 3 } }]],
])("a failure is read from %s", (_, name, output) => {
  expect(statusOf(name, output)).toBe("error");
});

test("a failure is read from a tool's status attribute", () => {
  expect(statusOf("get_stock", "shut", { "gen_ai.tool.status": "error" })).toBe("error");
});

// biome-ignore format: a table
test.each([
  ["a failed order", "get_order", { id: "adk-1", name: "get_order", response: { order: "A-17", status: "failed" } }],
  ["a job in error", "get_job", { job: "nightly", status: "error" }],
  ["a nested record", "get_payment", { result: { id: "p1", status: "error", error: "card expired" } }],
  ["a record's own response", "get_webhook", { url: "/hook", response: { status: 500, error: "down" } }],
  ["a list of failed jobs", "list_jobs", [{ status: "error", message: "out of memory" }]],
  ["a search that finds the word", "search", { content: text("3 pages mention error: see below"), isError: false }],
  ["hits that open with the word", "search", [...text("Error: codes and what they mean"), ...text("More")]],
  ["a printed record", "get_order", "{'id': 7, 'status': 'failed', 'error': 'card expired', 'paid': False}"],
  ["a failed job that was found", "get_job", { success: true, result: { job: "j1", error: "out of memory" } }],
  ["a link that was checked", "check_link", { ok: true, result: { url: "/a", status_code: 404 } }],
  ["a log that was read", "read_file", { isError: false, content: text("ERROR: disk full\nINFO: retry ok\n") }],
  ["a job's exit code", "get_job", { job: "nightly", exit_code: 1 }],
  ["the code of a return of goods", "create_return", { return_code: 101, label: "sent" }],
  ["that code in words", "create_return", "Return code: 4821"],
  ["a program that ran well", "run", { stdout: "ok", stderr: "", status: 200, return_code: 0 }],
])("%s is no failed call", (_, name, output) => {
  expect(statusOf(name, output)).toBe("ok");
});

const recovers = (name, first, error, second) =>
  explain(declared([tool(name, first, `Error: ${error}`), tool(name, second, "fine")])).steps[0].recovered;
const sh = (command) => ({ command });

// biome-ignore format: a table
test.each([
  ["get_weather", { city: "Oslo" }, "busy", { city: "Lima" }],
  ["get_weather", { city: "Oslo", unit: "C" }, "not found", { city: "Lima", unit: "C" }],
  ["get_stock", { sku: "LM-9" }, "not found", { sku: "LM-3" }],
  ["get_item", { store_id: "S-100", item_id: "A" }, "busy", { store_id: "S-100", item_id: "B" }],
  ["read_file", { path: "src/a.ts" }, "no such file", { path: "src/b.ts" }],
  ["transfer", { account_id: "AC-100", to: "ann" }, "busy", { account_id: "AC-100", to: "bob" }],
  ["search", { query: "weather in Oslo" }, "busy", { query: "weather in Lima" }],
  ["bash", sh("npm run build"), "1 failed", sh("npm run lint")],
  ["bash", sh("go test ./..."), "1 failed", sh("go test ./util/...")],
  ["bash", sh("kubectl apply -f a.yaml"), "busy", sh("kubectl apply -f b.yaml")],
  ["bash", sh("cat plan.yaml"), "no such file", sh("date")],
])("%s %j (%s) is not recovered by %j", (name, first, error, second) => {
  expect(recovers(name, first, error, second)).toBe(false);
});

// biome-ignore format: a table
test.each([
  ["get_weather", { city: "Oslo", timeout: "5s" }, "busy", { city: "Oslo", timeout: "30s" }],
  ["get_weather", { city: "Lisbno" }, "not found", { city: "Lisbon" }],
  ["get_weather", { city: "Oslo", day: "1 May" }, "invalid date", { city: "Oslo", day: "2026-05-01" }],
  ["get_rota", { day: "1 May" }, "bad date format", { day: "2026-05-01" }],
  ["get_order", { order_id: "W2378156" }, "not found", { order_id: "#W2378156" }],
  ["refund", { order_id: "A-100", amount: 90 }, "too much", { order_id: "A-100", amount: 40 }],
  ["python", { code: "1/0" }, "division by zero", { code: "print(1)" }],
  ["bash", sh("npm test 2>&1 | tail -5"), "1 failed", sh("cd app && npm test")],
  ["bash", sh("git push"), "no upstream", sh("git push -u origin main")],
])("%s %j (%s) is recovered by %j", (name, first, error, second) => {
  expect(recovers(name, first, error, second)).toBe(true);
});

test("each of several failures is recovered by its own retry", () => {
  const weather = (city, result) => tool("get_weather", { city }, result);
  const run = explain(
    declared([weather("Oslo", "Error: busy"), weather("Lima", "Error: busy"), weather("Oslo", "4 C")]),
  );
  expect(run.steps.map(({ recovered }) => recovered)).toEqual([true, false, undefined]);
});

test("a search that finds nothing has not failed, however its code is spelled", () => {
  for (const result of ["<returncode>1</returncode>", { returncode: 1, stdout: "" }]) {
    expect(explain(declared([tool("bash", sh("rg needle"), result)])).steps[0].status).toBe("ok");
  }
});
