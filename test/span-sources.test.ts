// The fixtures are what each tool wrote of one scripted conversation, cut down. Phoenix's is a dataframe of Zipkin's spans.
import { analyze, follow } from "@headwater/analyzer";
import { encodeOtlpDocument } from "@headwater/collector";
import { splitRecord } from "@headwater/model";
import { describe, expect, test } from "vitest";
import { fixture, jsonLines, read, recordsOf } from "../collector/src/testing/files.ts";
import { request } from "../collector/src/testing/otlp.ts";

const rowsOf = (name) => fixture(name).trim().split("\n").map(JSON.parse);
const byColumns = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((key) => [key, { ...rows.map((row) => row[key]) }]));
const split = (rows, columns = Object.keys(rows[0])) => ({
  columns,
  index: [...rows.keys()],
  data: rows.map((row) => columns.map((key) => row[key])),
});
const GEMINI = "gemini-telemetry-parcels.txt";
const FIXTURES = [
  ["mlflow-parcels.jsonl", "mlflow"],
  ["langsmith-parcels.jsonl", "langsmith"],
  ["openai-agents-parcels.jsonl", "openai-agents"],
  ["phoenix-parcels.jsonl", "phoenix"],
  ["zipkin-parcels.json", "zipkin"],
  ["litellm-parcels.jsonl", "otlp-json"],
  [GEMINI, "gemini-cli-telemetry"],
];

function told(records) {
  const analysis = analyze("run", records);
  const { status, name, counts, usage } = analysis.summary();
  const tools = analysis.linked.steps.filter(({ kind }) => kind === "tool");
  return {
    status,
    name,
    rounds: counts.rounds,
    modelCalls: counts.modelCalls,
    tokens: [usage.inputTokens, usage.outputTokens, usage.cacheReadTokens],
    cost: usage.costUsd,
    tools: tools.map(({ name, input, status }) => `${name} ${Object.values(input ?? {})} ${status}`).sort(),
    result: JSON.stringify(tools.find(({ status }) => status === "ok")?.output),
    answer: analysis.linked.steps.at(-1)?.output,
    gaps: analysis.report().gaps.map(({ kind }) => kind),
  };
}

const PARCELS = {
  status: "completed",
  name: "Where are parcels P-1 and P-2?",
  rounds: 1,
  modelCalls: 2,
  tokens: [2300, 160, 800],
  cost: 0.000715,
  tools: ["track_parcel P-1 ok", "track_parcel P-2 error"],
  result: expect.stringContaining("in Leeds"),
  answer: "P-1 is in Leeds; P-2 could not be tracked.",
  gaps: [],
};
const BY_GEMINI = { ...PARCELS, cost: 0.000874, tools: ["read_file p1.txt ok", "read_file p2.txt error"] };

describe.each(FIXTURES)("%s", (name, format) => {
  const file = read(fixture(name));
  const { records } = file.batches[0];

  test("gives each call once, with its result and its tokens", () => {
    expect([file.format, file.warnings, file.batches.length]).toEqual([format, [], 1]);
    expect(told(records)).toEqual(name === GEMINI ? BY_GEMINI : PARCELS);
  });

  test("keeps its model calls and tokens without its content, and none of its words", () => {
    const left = records.map((record) => ({ ...record, ...JSON.parse(splitRecord(record).structure) }));
    expect(told(left)).toMatchObject({ modelCalls: 2, tokens: PARCELS.tokens, cost: told(records).cost });
    expect(JSON.stringify(left)).not.toMatch(/P-1|Leeds|carrier|p1\.txt/);
    // It shows its tool calls only in messages.
    if (!name.startsWith("litellm"))
      expect(told(left).tools).toEqual(
        told(records)
          .tools.map((tool) => tool.replace(/ \S+ /, "  "))
          .sort(),
      );
  });

  test("gives the same report when its records come one by one", () => {
    const add = follow("run", { tail: 1 });
    const reports = records.map((record) => add([record]).report());
    expect(reports.at(-1)).toEqual(analyze("run", records).report());
  });
});

describe("MLflow", () => {
  const [trace] = rowsOf("mlflow-parcels.jsonl");
  const { spans } = trace.data;
  const hex = (id) => id && `0x${Buffer.from(id, "base64").toString("hex")}`;
  const older = spans.map((span) => ({
    name: span.name,
    context: { trace_id: hex(span.trace_id), span_id: hex(span.span_id) },
    parent_id: hex(span.parent_span_id),
    start_time: span.start_time_unix_nano,
    end_time: span.end_time_unix_nano,
    status_code: span.status.code.replace("STATUS_CODE_", ""),
    status_message: span.status.message,
    attributes: span.attributes,
  }));

  test.each([
    ["version 2", { info: { request_id: "1", request_metadata: trace.info.trace_metadata }, data: { spans: older } }],
    ["the API's reply", { trace: { trace_info: trace.info, spans } }],
    ["a row of search_traces", [{ trace_metadata: trace.info.trace_metadata, spans }]],
    ["a frame by columns", byColumns([{ trace_metadata: trace.info.trace_metadata, spans }])],
    ["a split frame", split([{ trace_metadata: trace.info.trace_metadata, spans }])],
    ["a row that holds the trace as text", [{ trace: JSON.stringify(trace) }]],
  ])("is read as %s, in its session", (_, file) => {
    const records = recordsOf(file);
    expect(told(records)).toEqual(PARCELS);
    expect(records[0].attributes["session.id"]).toBe("chat-7");
  });

  test("prices a LangChain call by the model in its settings", () => {
    const attributes = {
      "mlflow.spanType": '"CHAT_MODEL"',
      "mlflow.chat.tokenUsage": '{"input_tokens": 1000, "output_tokens": 100}',
      invocation_params: '{"model": "gpt-4o-mini"}',
    };
    expect(told(recordsOf({ info: trace.info, data: { spans: [{ ...spans[0], attributes }] } })).cost).toBeCloseTo(
      0.00021,
      8,
    );
  });

  test("is read over OTLP", () => {
    expect(told(recordsOf(encodeOtlpDocument(recordsOf({ spans }))))).toEqual(PARCELS);
  });
});

describe("LangSmith", () => {
  const rows = rowsOf("langsmith-parcels.jsonl");
  const posts = rows.filter(({ operation }) => operation === "post");
  const [root, ...children] = posts.map((post) => Object.assign({}, ...rows.filter(({ id }) => id === post.id)));
  const unplaced = ({ trace_id, parent_run_id, dotted_order, ...run }) => run;
  const asText = (run) => ({ ...run, inputs: JSON.stringify(run.inputs), outputs: JSON.stringify(run.outputs) });

  test.each([
    ["a tree", { ...unplaced(root), child_runs: children.map(unplaced) }],
    ["a tree whose children are listed too", { runs: [{ ...root, child_runs: children }, ...children] }],
    ["a bulk export", [root, ...children].map(asText)],
    ["ends before starts", rows.toReversed()],
    [
      "runs placed by dotted_order",
      [root, ...children].map((run) => ({ ...unplaced(run), dotted_order: run.dotted_order })),
    ],
  ])("is read as %s", (_, file) => {
    expect(told(recordsOf(file))).toEqual(PARCELS);
  });

  test("gives a model's stated cost, and not the totals of a chain", () => {
    const totals = { prompt_tokens: 9000, completion_tokens: 900, total_cost: "0.5" };
    const runs = [root, ...children].map((run) => ({ ...run, ...totals }));
    expect(told(recordsOf(runs))).toEqual({ ...PARCELS, cost: 1 });
  });

  test("does not call a run completed that had not ended", () => {
    expect(told(recordsOf([posts[0], ...children])).status).toBe("lost");
  });

  test("keeps a stack out of an error's message", () => {
    const failed = recordsOf(rows).find(({ status }) => status.code === "error");
    expect(failed?.status.message).toBe("RuntimeError('the carrier did not answer')");
  });
});

describe("Phoenix", () => {
  const rows = rowsOf("phoenix-parcels.jsonl");
  const nested = (row) => {
    const span = {};
    for (const [key, value] of Object.entries(row)) {
      const path = key.split(".");
      path.slice(0, -1).reduce((holder, name) => (holder[name] ??= {}), span)[path.at(-1)] = value;
    }
    return span;
  };

  test.each([
    ["records", rows],
    ["columns", byColumns(rows)],
    ["a split frame", split(rows)],
    ["Python's JSON, with NaN for what a row lacks", jsonLines(rows).replaceAll(":null", ":NaN")],
    [
      "its first form, with UUIDs",
      jsonLines(rows.map(nested)).replace(/(?<=_id":"\w{8})(?=\w{8})/g, "-0000-4000-8000-"),
    ],
    ["the API's reply", { data: rows.map(nested), next_cursor: null }],
  ])("is read as %s", (_, file) => {
    expect(told(recordsOf(file))).toEqual(PARCELS);
  });
});

describe("a root span alone", () => {
  const ai = (content, input_tokens, output_tokens, cache_read, tool_calls = []) => ({
    type: "ai",
    content,
    tool_calls,
    response_metadata: { model_name: "gpt-4o-mini" },
    usage_metadata: { input_tokens, output_tokens, input_token_details: { cache_read } },
  });
  const asked = { type: "human", content: PARCELS.name };
  const replies = [
    ai(
      "",
      1000,
      120,
      0,
      ["P-1", "P-2"].map((id) => ({ id, name: "track_parcel", args: { id } })),
    ),
    { type: "tool", tool_call_id: "P-1", content: "in Leeds" },
    { type: "tool", tool_call_id: "P-2", content: "the carrier is away", status: "error" },
    ai(PARCELS.answer, 1300, 40, 800),
  ];
  const [inputs, outputs] = [{ messages: [asked] }, { messages: [asked, ...replies] }];
  const times = { name: "graph", start_time: "2026-01-01T00:00:00Z", end_time: "2026-01-01T00:00:09Z" };
  const run = { ...times, id: "run-1", run_type: "chain", inputs, outputs };
  const span = (attributes) => [
    { ...times, context: { trace_id: "ab".repeat(16), span_id: "cd".repeat(8) }, attributes },
  ];
  const READ = {
    ...PARCELS,
    cost: expect.closeTo(0.000381, 6),
    gaps: expect.arrayContaining(["content-not-captured"]),
  };

  test.each([
    ["LangSmith", run],
    ["LangSmith, with only the new messages", { ...run, outputs: { messages: replies } }],
    ["LangSmith's UI", { inputs, outputs, metadata: {} }],
    ["Phoenix", span({ "openinference.span.kind": "CHAIN", "output.value": JSON.stringify(outputs) })],
    ["MLflow", span({ "mlflow.spanType": '"CHAIN"', "mlflow.spanOutputs": JSON.stringify(outputs) })],
  ])("gives the conversation in its output: %s", (_, file) => {
    expect(told(recordsOf(file))).toEqual(READ);
  });

  test("gives its stated totals", () => {
    const totals = { prompt_tokens: 9000, completion_tokens: 900, total_cost: "0.5" };
    expect(told(recordsOf({ ...run, ...totals }))).toEqual({ ...READ, tokens: [9000, 900, null], cost: 0.5 });
  });

  test("does not count the calls of a thread's earlier turns", () => {
    const messages = [{ type: "human", content: "Hello" }, ai("Hi", 50, 5, 0), ...outputs.messages];
    expect(told(recordsOf({ ...run, outputs: { messages } }))).toMatchObject({
      rounds: 2,
      modelCalls: 2,
      tokens: PARCELS.tokens,
    });
  });

  test("gives the request of a run that failed with no output", () => {
    expect(told(recordsOf({ ...run, outputs: null, error: "Timeout" }))).toMatchObject({
      status: "failed",
      name: PARCELS.name,
      modelCalls: 0,
    });
  });

  test("gives way to a model call that comes later", () => {
    const call = {
      ...run,
      id: "run-2",
      trace_id: "run-1",
      parent_run_id: "run-1",
      run_type: "llm",
      outputs: replies[3],
    };
    const records = [run, { ...call, start_time: "2026-01-01T00:00:01Z" }].flatMap((row) => recordsOf(row));
    const add = follow("run", { tail: 1 });
    expect(records.map((record) => add([record]).summary().counts.modelCalls)).toEqual([2, 1]);
  });

  test("is refused if it is a copy with no messages", () => {
    expect(() => read({ inputs: { a: 1 }, outputs: { a: 2 } })).toThrow("no spans or messages");
  });
});

describe("OpenAI Agents", () => {
  const [trace, ...spans] = rowsOf("openai-agents-parcels.jsonl");

  test("has one root after a handoff, and its group for a run", () => {
    const agent = (name, second) => ({
      ...spans[0],
      id: `span_${name}`,
      parent_id: null,
      started_at: `2026-01-01T00:00:0${second}Z`,
      ended_at: `2026-01-01T00:00:0${second + 1}Z`,
      span_data: { type: "agent", name },
    });
    const [root, ...agents] = recordsOf({
      data: [{ ...trace, group_id: "chat-7" }, agent("desk", 1), agent("billing", 2)],
    });
    expect(root).toMatchObject({ name: "Agent workflow", start: agents[0].start, end: agents[1].end });
    expect(agents.map(({ parentSpanId }) => parentSpanId)).toEqual([root.spanId, root.spanId]);
    expect(root.attributes["gen_ai.conversation.id"]).toBe("chat-7");
  });

  test.each([
    ["as they are", (id) => id],
    ["as 24 digits", (id) => id?.replace(/^\w+_/, "")],
  ])("has the same ids in a span dump and over OTLP, %s", (_, spell) => {
    const ids = (file) => recordsOf(file).map(({ traceId, spanId, parentSpanId }) => [traceId, spanId, parentSpanId]);
    const bridged = spans.map(({ id, trace_id, parent_id }) => ({
      name: "step",
      traceId: spell(trace_id),
      spanId: spell(id),
      parentSpanId: spell(parent_id),
    }));
    expect(ids(bridged)).toEqual(ids(spans));
    expect(ids(request(...bridged))).toEqual(ids(spans));
  });
});

describe("Zipkin", () => {
  const spans = JSON.parse(fixture("zipkin-parcels.json"));

  test("is read as its API lists traces, with events and the service", () => {
    expect(recordsOf([spans]).find(({ status }) => status.code === "error")).toMatchObject({
      status: { message: "RuntimeError: the carrier did not answer" },
      events: [{ name: "exception", attributes: { "exception.type": "RuntimeError" } }],
      resource: { "service.name": "shop" },
      scope: { name: "shop" },
    });
  });

  test("puts a server's half of a shared span under the caller's", () => {
    const span = { traceId: "ab12", id: "cd34", name: "get", tags: {} };
    const [client, server] = recordsOf([span, { ...span, shared: true }]);
    expect([server.parentSpanId, server.spanId === client.spanId]).toEqual([client.spanId, false]);
  });
});

describe("LiteLLM", () => {
  const [first, second, host] = recordsOf(fixture("litellm-parcels.jsonl"));
  const own = (raw, attributes) => ({
    ...raw,
    name: "litellm_request",
    attributes: { ...host.attributes, ...attributes },
  });

  test("reads the calls of a reply from a span of its own, with no raw request", () => {
    const asks = own(first, {
      "gen_ai.input.messages": JSON.stringify(JSON.parse(host.attributes["gen_ai.input.messages"]).slice(0, 1)),
      "gen_ai.output.messages": '[{"role": "assistant", "parts": [], "finish_reason": "tool_calls"}]',
      "gen_ai.response.finish_reasons": '["tool_calls"]',
      "gen_ai.response.id": "chatcmpl-1",
      "gen_ai.cost.total_cost": 0.25,
      "gen_ai.usage.total_tokens": 1120,
      "metadata.usage_object": "{'prompt_tokens': 1000, 'completion_tokens': 120, 'prompt_tokens_details': None}",
    });
    const records = [asks, own(second, { "gen_ai.cost.total_cost": 0.5 }), { ...host, attributes: {} }];
    expect(told(records)).toEqual({ ...PARCELS, cost: 0.75 });
  });

  test("says that calls may be missing where only the last is left on the program's span", () => {
    expect(told([host])).toMatchObject({ modelCalls: 1, gaps: expect.arrayContaining(["content-not-captured"]) });
  });

  test("reads a logging payload with its reply, tokens and cost, or its failure", () => {
    const payload = {
      id: "chatcmpl-1",
      call_type: "acompletion",
      startTime: 1772445600.5,
      endTime: 1772445601.5,
      response_cost: 0.25,
      messages: [{ role: "user", content: "Where is P-1?" }],
      response: {
        choices: [{ message: { role: "assistant", content: "In Leeds." } }],
        usage: { prompt_tokens: 90, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 64 } },
      },
    };
    expect(told(recordsOf(payload))).toMatchObject({
      modelCalls: 1,
      answer: "In Leeds.",
      tokens: [90, 5, 64],
      cost: 0.25,
    });
    const refused = { ...payload, status: "failure", error_str: "429", response: {}, response_cost: 0 };
    expect(told(recordsOf(refused)).status).toBe("failed");
  });

  test("reads text as Python prints it", () => {
    const messages = String.raw`[{'role': 'user', 'content': 'It\'s "None" (True)\t\xe9 \\n \U0001f4e6', 'name': None}]`;
    const raw = { ...first, attributes: { ...first.attributes, "llm.openai.messages": messages } };
    expect(analyze("run", [raw]).linked.steps[0].input).toBe(`It's "None" (True)\té \\n 📦`);
  });
});

describe("Gemini CLI", () => {
  const records = recordsOf(fixture(GEMINI));
  const only = (signal) => records.filter((record) => record.signal === signal);

  test("is read over OTLP", () => {
    expect(told(recordsOf(encodeOtlpDocument(records)))).toEqual(BY_GEMINI);
  });

  test("is read from logs alone", () => {
    expect(told(only("log").map((log) => ({ ...log, spanId: "" })))).toEqual(BY_GEMINI);
  });

  test("gives its calls from spans alone", () => {
    expect(told(only("span"))).toMatchObject({ modelCalls: 2, tools: ["read_file  ok", "read_file  ok"] });
  });

  test("opens no round when a request is sent again after an error", () => {
    const [span] = only("span");
    const asked = records.find(({ name }) => name === "gemini_cli.api_request");
    const earlier = (record, more = {}) => {
      const start = `${BigInt(span.start) - 2_000_000n}`;
      return { ...record, traceId: "ab".repeat(16), start, end: start, ...more };
    };
    const attributes = { ...asked.attributes, "event.name": "gemini_cli.api_error", error: "429", duration_ms: 0 };
    const retried = [earlier(span), earlier(asked), earlier(asked, { name: "gemini_cli.api_error", attributes })];
    expect(told([...records, ...retried])).toMatchObject({ rounds: 1, modelCalls: 3, tokens: PARCELS.tokens });
  });
});
