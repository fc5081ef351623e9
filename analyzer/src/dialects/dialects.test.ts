import { joinRecord, splitRecord } from "@headwater/model";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { explain, span } from "../testing/spans.ts";
import { flattened } from "./fields.ts";

// One exchange in every dialect: a question, a call, its result and an answer.
const json = JSON.stringify;
const [ASK, ANSWER, RESULT, ARGS] = ["Where is A-17?", "It is in Oslo.", "left for Oslo", { id: "A-17" }];
const CALL = { id: "c1", type: "function", function: { name: "track", arguments: json(ARGS) } };
const OPENAI = [
  { role: "user", content: ASK },
  { role: "assistant", content: null, tool_calls: [CALL] },
  { role: "tool", tool_call_id: "c1", content: RESULT },
  { role: "assistant", content: ANSWER },
];
const SHAPES = {
  "OpenAI chat": OPENAI,
  "OpenAI Responses": [
    OPENAI[0],
    { type: "function_call", id: "fc_1", call_id: "c1", ...CALL.function },
    { type: "function_call_output", call_id: "c1", output: RESULT },
    { type: "message", role: "assistant", content: [{ type: "output_text", text: ANSWER }] },
  ],
  Anthropic: [
    OPENAI[0],
    { role: "assistant", content: [{ type: "tool_use", id: "c1", name: "track", input: ARGS }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", content: RESULT }] },
    {
      role: "assistant",
      content: [
        { type: "thinking", thinking: "Hm." },
        { type: "text", text: ANSWER },
      ],
    },
  ],
  Gemini: [
    { role: "user", parts: [{ text: ASK }] },
    { role: "model", parts: [{ functionCall: { name: "track", args: ARGS } }] },
    { role: "user", parts: [{ functionResponse: { name: "track", response: RESULT } }] },
    { role: "model", parts: [{ text: "Hm.", thought: true }, { text: ANSWER }] },
  ],
  Bedrock: [
    { role: "user", content: [{ text: ASK }] },
    { role: "assistant", content: [{ toolUse: { toolUseId: "c1", name: "track", input: ARGS } }] },
    { role: "user", content: [{ toolResult: { toolUseId: "c1", content: RESULT } }] },
    { role: "assistant", content: [{ text: ANSWER }] },
  ],
  LangChain: [
    { type: "human", content: ASK },
    {
      lc: 1,
      type: "constructor",
      id: ["AIMessage"],
      kwargs: { content: "", tool_calls: [{ id: "c1", name: "track", args: ARGS }] },
    },
    { type: "tool", data: { content: RESULT, tool_call_id: "c1" } },
    { type: "ai", content: ANSWER },
  ],
  Vercel: [
    OPENAI[0],
    { role: "assistant", content: [{ type: "tool-call", toolCallId: "c1", toolName: "track", input: ARGS }] },
    { role: "tool", content: [{ type: "tool-result", toolCallId: "c1", output: { type: "text", value: RESULT } }] },
    OPENAI[3],
  ],
};

function flatten(prefix, value) {
  if (typeof value !== "object") return value === undefined ? {} : { [prefix]: value };
  return Object.assign({}, ...Object.entries(value ?? {}).map(([key, child]) => flatten(`${prefix}.${key}`, child)));
}

const event = (name, attributes) => ({ time: "0", name, attributes });
const langfuse = (type, input, output, more) =>
  flatten("langfuse.observation", { type, input: json(input), output: json(output), ...more });
const openInferenceMessage = ({ tool_calls, ...message }) => ({
  message: { ...message, tool_calls: tool_calls?.map((tool_call) => ({ tool_call })) },
});
const openLlmetryMessage = (message) => ({ ...message, tool_calls: message.tool_calls?.map((call) => call.function) });
const OLD_GEN_AI = { "gen_ai.system": "acme", "gen_ai.request.model": "m", "gen_ai.usage.prompt_tokens": 50 };

/** `model` and `tool` give a span's attributes, and its other fields. */
const DIALECTS = {
  "GenAI span events": {
    model: (sent, reply) => [
      OLD_GEN_AI,
      {
        events: [
          ...sent.map(({ role, tool_call_id: id, ...rest }) => event(`gen_ai.${role}.message`, { ...rest, id })),
          event("gen_ai.choice", { message: json(reply) }),
        ],
      },
    ],
  },
  "GenAI 1.26": {
    model: (sent, reply) => [
      OLD_GEN_AI,
      {
        events: [
          event("gen_ai.content.prompt", { "gen_ai.prompt": json(sent) }),
          event("gen_ai.content.completion", { "gen_ai.completion": json([reply]) }),
        ],
      },
    ],
  },
  OpenInference: {
    model: (sent, reply) => [
      {
        "openinference.span.kind": "LLM",
        "llm.token_count.prompt": 50,
        ...flatten("llm.input_messages", sent.map(openInferenceMessage)),
        ...flatten("llm.output_messages", [openInferenceMessage(reply)]),
      },
    ],
    tool: [{ "openinference.span.kind": "TOOL", "tool.name": "track", "input.value": "A-17", "output.value": RESULT }],
  },
  OpenLLMetry: {
    model: (sent, reply) => [
      {
        "llm.request.type": "chat",
        "gen_ai.usage.prompt_tokens": 50,
        ...flatten("gen_ai.prompt", sent.map(openLlmetryMessage)),
        ...flatten("gen_ai.completion", [openLlmetryMessage(reply)]),
      },
    ],
    tool: [
      flatten("traceloop", {
        "span.kind": "tool",
        entity: { name: "track", input: json({ args: [], kwargs: ARGS }), output: json(RESULT) },
      }),
    ],
  },
  "Vercel AI SDK": {
    shape: SHAPES.Vercel,
    model: (sent, { content }) => [
      flatten("ai", {
        operationId: "ai.streamText.doStream",
        "usage.promptTokens": 50,
        "prompt.messages": json(sent),
        response: content === ANSWER ? { text: content } : { toolCalls: json(content) },
      }),
    ],
    tool: [
      flatten("ai", {
        operationId: "ai.toolCall",
        toolCall: { name: "track", id: "c1", args: json(ARGS), result: json(RESULT) },
      }),
    ],
  },
  "Google ADK": {
    shape: SHAPES.Gemini,
    model: (contents, content) => [
      flatten("gcp.vertex.agent", {
        invocation_id: "e-1",
        llm_request: json({ contents }),
        llm_response: json({ content, usage_metadata: { prompt_token_count: 50 } }),
      }),
      { name: "call_llm" },
    ],
    tool: [
      flatten("gcp.vertex.agent", { tool_call_args: json(ARGS), tool_response: RESULT }),
      { name: "tool_call [track]" },
    ],
  },
  "Pydantic AI": {
    model: (sent, message) => [
      {
        ...OLD_GEN_AI,
        "gen_ai.operation.name": "chat",
        "logfire.json_schema": "{}",
        events: json([
          ...sent.map((fields) => ({ ...fields, "event.name": `gen_ai.${fields.role}.message` })),
          { message, "event.name": "gen_ai.choice" },
        ]),
      },
    ],
    tool: [
      { "gen_ai.tool.name": "track", "logfire.json_schema": "{}", tool_arguments: json(ARGS), tool_response: RESULT },
    ],
  },
  ...Object.fromEntries(
    Object.entries(SHAPES).map(([name, shape]) => [
      `Langfuse, with ${name} messages`,
      {
        shape,
        model: (sent, reply) => [
          langfuse("generation", sent, reply, { usage_details: json({ input: 20, input_cache_read: 30 }) }),
        ],
        tool: [langfuse("span", ARGS, RESULT), { name: "track" }],
      },
    ]),
  ),
};

function recordsIn({ shape = OPENAI, model, tool }) {
  const spans = [model(shape.slice(0, 1), shape[1]), tool, model(shape.slice(0, 3), shape[3])].filter(Boolean);
  return [
    span(99, {}, { at: 0, ms: 9000 }),
    ...spans.map(([attributes, rest], at) => span(at + 1, attributes, { parent: 99, ...rest })),
  ];
}

describe.each(Object.entries(DIALECTS))("%s", (_, dialect) => {
  test.each([
    ["with its tool's span", dialect],
    ["from messages alone", { ...dialect, tool: undefined }],
  ])("gives the exchange %s", (_, spans) => {
    const run = explain(recordsIn(spans));
    expect(run.steps).toMatchObject([
      { kind: "input", role: "person", preview: ASK },
      { kind: "model", preview: "asks for track" },
      { kind: "tool", name: "track", status: "ok", preview: json(ARGS), resultPreview: RESULT },
      { kind: "model", preview: ANSWER },
    ]);
    expect(run.edgesOf("requested")).toEqual(["2>3"]);
    expect(run.edgesOf("context")).toEqual(["1>2", "2>4", "3>4"]);
    expect(run.usage.inputTokens).toBe(100);
  });

  test("keeps its calls and their usage, and nothing that was said, once its content is erased", () => {
    const left = recordsIn(dialect).map((record) =>
      joinRecord(record.traceId, record.spanId, { ...splitRecord(record), content: "" }),
    );
    expect(json(left)).not.toMatch(/A-17|Oslo/);
    const run = explain(left);
    expect(run.steps.filter(({ kind }) => kind === "model")).toHaveLength(2);
    expect(run.events.filter(({ name }) => name === "track")).toHaveLength(dialect.tool ? 1 : 0);
    expect(run.usage.inputTokens).toBe(100);
  });
});

test("a value of any type under any key is read without throwing", () => {
  const words = fc.constantFrom("role", "content", "parts", "type", "tool_calls", "function", "choices", "toString");
  const value = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 0 }),
      words,
      fc.array(tie("value")),
      fc.dictionary(words, tie("value")),
    ),
  })).value;
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(DIALECTS)), fc.nat(), value, (dialect, place, junk) => {
      const records = recordsIn(dialect);
      const slots = records.flatMap(({ attributes }) => Object.keys(attributes).map((key) => [attributes, key]));
      const [attributes, key] = slots[place % slots.length];
      attributes[key] = junk;
      expect(explain(records).events.length).toBeGreaterThanOrEqual(records.length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a flattened list is in numeric order, gaps and all", () => {
  expect(flattened({ "m.10.v": "c", "m.2.v": "b", "m.0.v": "a", "mm.1.v": "x" }, "m")).toEqual([
    { v: "a" },
    { v: "b" },
    { v: "c" },
  ]);
});

test.each([
  ["inside the input count", 1000, 1000],
  ["outside it", 10, 910],
])("cache tokens %s are counted once", (_, input, expected) => {
  const usage = flatten("gen_ai", {
    "operation.name": "chat",
    usage: { input_tokens: input, cache_read_input_tokens: 900 },
  });
  expect(explain([span(1, usage)]).usage).toMatchObject({ inputTokens: expected, cacheReadTokens: 900 });
});

test("a span in no dialect is plumbing", () => {
  expect(explain([span(1, { "http.method": "GET", model: "T", input_tokens: 3 })]).events).toMatchObject([
    { kind: "other" },
  ]);
});

test("a LangChain tool's span gives its arguments, result and status without their wrappings", () => {
  const message = { lc: 1, id: ["ToolMessage"], kwargs: { content: "lost", tool_call_id: "c1", status: "error" } };
  const call = {
    arguments: json({ input_str: "A-17", inputs: ARGS, kwargs: {} }),
    result: json({ output: message, kwargs: {} }),
  };
  const { steps } = explain([span(1, flatten("gen_ai.tool", { name: "track", call }))]);
  expect(steps).toMatchObject([{ preview: json(ARGS), resultPreview: "lost", status: "error" }]);
});

test("the first message of the history on an OpenInference agent is no new request", () => {
  const stale = flatten("llm.input_messages", [{ message: { role: "user", content: "Hello" } }]);
  const agent = span(99, { "openinference.span.kind": "AGENT", ...stale }, { at: 0, ms: 9000 });
  expect(explain([agent, ...recordsIn(DIALECTS.OpenInference).slice(1)]).steps[0].preview).toBe(ASK);
});

test("LangChain.js calls and results are read from the raw exchange, where OpenInference's lists lack them", () => {
  const message = (type, kwargs) => ({ lc: 1, type: "constructor", id: ["langchain_core", "messages", type], kwargs });
  const history = [
    message("HumanMessage", { content: ASK }),
    message("AIMessage", { content: "", tool_calls: [{ id: "c1", name: "track", args: ARGS }] }),
    message("ToolMessage", { content: RESULT, tool_call_id: "c1" }),
    message("AIMessage", { content: ANSWER }),
  ];
  const listed = OPENAI.map(({ role, content }) => ({ "message.role": role, "message.content": content ?? "" }));
  const model = (at) => ({
    "openinference.span.kind": "LLM",
    "input.value": json({ messages: [history.slice(0, at)] }),
    "output.value": json({ generations: [[{ text: "", message: history[at] }]] }),
    ...flatten("llm.input_messages", listed.slice(0, at)),
    ...flatten("llm.output_messages", [listed[at]]),
  });
  const tool = { ...DIALECTS.OpenInference.tool[0], "output.value": json({ output: history[2] }) };
  const run = explain([span(1, model(1)), span(2, tool), span(3, model(3))]);
  expect(run.steps).toMatchObject([
    { preview: ASK },
    { preview: "asks for track" },
    { preview: json(ARGS), resultPreview: RESULT },
    { preview: ANSWER },
  ]);
  expect(run.edges.filter(({ kind }) => kind === "requested")).toMatchObject([{ basis: "protocol" }]);
});

test("an OpenInference text that is given both whole and in parts is read once", () => {
  const answer = {
    "message.role": "assistant",
    "message.content": ANSWER,
    "message.contents.0.message_content.text": ANSWER,
  };
  const model = { "openinference.span.kind": "LLM", ...flatten("llm.output_messages", [answer]) };
  expect(explain([span(1, model)]).steps).toMatchObject([{ preview: ANSWER }]);
});
