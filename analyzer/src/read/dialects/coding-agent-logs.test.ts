import { expect, test } from "vitest";
import { explain, log, span } from "../../testing/spans.ts";

const tokens = { model: "m", input_tokens: 5, cache_read_tokens: 90, cache_creation_tokens: 5, output_tokens: 7 };
const bash = { tool_name: "Bash", tool_use_id: "t1" };
const named = (name, parent, rest) => ({ name: `claude_code.${name}`, parent, ...rest });
const spans = [
  span(1, { user_prompt: "Clean up" }, named("interaction", undefined, { ms: 9000 })),
  span(2, { ...tokens, request_id: "r1", stop_reason: "tool_use" }, named("llm_request", 1)),
  span(3, { ...bash, full_command: "rm old.log" }, named("tool", 1, { ms: 1500 })),
  span(4, { success: false, error: "no such file" }, named("tool.execution", 3, { error: "" })),
  span(5, { ...tokens, request_id: "r2" }, named("llm_request", 1)),
];
const logged = (name, at, attributes) =>
  log("", at, { ...attributes, "event.name": name }, { body: `claude_code.${name}`, traceId: "b".repeat(32) });
const logs = [
  logged("user_prompt", 1001, { prompt: "Clean up" }),
  logged("api_request", 2500, { ...tokens, request_id: "r1", duration_ms: "500" }),
  logged("tool_decision", 3900, { ...bash, decision: "accept", source: "config" }),
  logged("tool_result", 4500, {
    ...bash,
    success: "false",
    error: "no such file",
    duration_ms: 500,
    tool_input: '{"command":"rm old.log"}',
  }),
  logged("api_request", 5500, { ...tokens, request_id: "r2", duration_ms: 500 }),
  logged("assistant_response", 5501, { request_id: "r2", response: "It was gone already." }),
];

test.each([
  ["spans", spans],
  ["logs", logs],
  ["spans and logs", [...spans, ...logs]],
])("Claude Code's %s give each step once", (_, records) => {
  const run = explain(records);
  expect(run.steps).toMatchObject([
    { kind: "input", preview: "Clean up", round: 1 },
    { kind: "model", round: 1 },
    { name: "Bash", preview: '{"command":"rm old.log"}', status: "error", error: "no such file", round: 1 },
    { kind: "model", preview: records === spans ? "" : "It was gone already.", round: 1 },
  ]);
  expect(run.edgesOf("requested")).toEqual(["2>3"]);
  expect(run.usage).toMatchObject({ inputTokens: 200, outputTokens: 14 });
});

test("a call that the person refused did not succeed", () => {
  const refused = span(4, { decision: "reject" }, named("tool.blocked_on_user", 3));
  expect(explain([...spans.slice(0, 3), refused]).effects).toMatchObject([{ status: "error" }]);
});

test("Codex's logs give rounds, calls, tokens and who approved", () => {
  const codex = (name, at, attributes) => log("event otel.rs:1", at, { ...attributes, "event.name": `codex.${name}` });
  const shell = { tool_name: "shell", call_id: "c1" };
  const run = explain([
    codex("user_prompt", 0, { prompt: "[REDACTED]" }),
    codex("sse_event", 900, { "event.kind": "response.completed" }),
    codex("sse_event", 901, { "event.kind": "response.completed", input_token_count: "40", output_token_count: "4" }),
    codex("tool_decision", 2000, { ...shell, decision: "approved", source: "User" }),
    codex("tool_result", 3000, { ...shell, arguments: '{"command":"rm a"}', output: "done", success: "true" }),
    codex("user_prompt", 9000, { prompt: "[REDACTED]" }),
  ]);
  expect(run.steps.map(({ kind, round }) => `${kind} ${round}`)).toEqual([
    "input 1",
    "model 1",
    "approval 1",
    "tool 1",
    "input 2",
  ]);
  expect([run.edgesOf("requested"), run.edgesOf("authority")]).toEqual([["2>4"], ["3>4"]]);
  expect(run.usage).toMatchObject({ inputTokens: 40, outputTokens: 4 });
});
