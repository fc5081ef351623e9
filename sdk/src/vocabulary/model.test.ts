import { expect, test } from "vitest";
import { startRecording } from "../testing/receiver.ts";

const text = (content) => ({ type: "text", content });

async function recordCall(request, result, options) {
  const { hw, span } = await startRecording();
  expect(await hw.model("m1", async () => result, options)(request)).toBe(result);
  await hw.flush();
  const { attributes } = span("m1");
  const parsed = (key) => JSON.parse(attributes[`gen_ai.${key}`] ?? "null");
  return {
    attributes,
    system: parsed("system_instructions"),
    input: parsed("input.messages"),
    output: parsed("output.messages"),
  };
}

test("plain text", async () => {
  const { attributes, input, output } = await recordCall("Hello", "Hi", { provider: "local" });
  expect(attributes).toMatchObject({
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "m1",
    "gen_ai.provider.name": "local",
  });
  expect(attributes).not.toHaveProperty(["gen_ai.usage.input_tokens"]);
  expect(input).toEqual([{ role: "user", parts: [text("Hello")] }]);
  expect(output).toEqual([{ role: "assistant", parts: [text("Hi")], finish_reason: "stop" }]);
});

test("a chat completion", async () => {
  const message = {
    role: "assistant",
    content: null,
    tool_calls: [{ id: "c2", function: { name: "pay", arguments: "{}" } }],
  };
  const { attributes, input, output } = await recordCall(
    { model: "m1", messages: [{ role: "tool", tool_call_id: "c1", content: "42" }] },
    {
      choices: [{ message }],
      usage: { prompt_tokens: 10, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 4 } },
    },
  );
  expect(input).toEqual([{ role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "42" }] }]);
  expect(output).toEqual([
    {
      role: "assistant",
      parts: [{ type: "tool_call", id: "c2", name: "pay", arguments: "{}" }],
      finish_reason: "tool_call",
    },
  ]);
  expect(attributes).toMatchObject({
    "gen_ai.usage.input_tokens": 10,
    "gen_ai.usage.output_tokens": 2,
    "gen_ai.usage.cache_read.input_tokens": 4,
  });
});

test("content blocks, with the cache counted into the input", async () => {
  const { attributes, system, input, output } = await recordCall(
    {
      system: "Be brief",
      messages: [{ role: "user", content: [{ type: "tool_result", tool_use_id: "c1", content: "42" }] }],
    },
    {
      role: "assistant",
      content: [
        { type: "text", text: "Paying" },
        { type: "tool_use", id: "c2", name: "pay", input: { sum: 42 } },
      ],
      usage: { input_tokens: 10, output_tokens: 2, cache_read_input_tokens: 100, cache_creation_input_tokens: 5 },
    },
  );
  expect(system).toEqual([text("Be brief")]);
  expect(input[0].parts).toEqual([{ type: "tool_call_response", id: "c1", response: "42" }]);
  expect(output[0].parts).toEqual([
    text("Paying"),
    { type: "tool_call", id: "c2", name: "pay", arguments: { sum: 42 } },
  ]);
  expect(attributes["gen_ai.usage.input_tokens"]).toBe(115);
});

test("an unknown shape is kept whole, or picked apart by the options", async () => {
  const result = { answer: "Hi", cents: 50 };
  expect((await recordCall({ q: "Hello" }, result)).output[0].parts).toEqual([text(JSON.stringify(result))]);

  const options = {
    input: ({ q }) => q,
    output: ({ answer }) => answer,
    usage: ({ cents }) => ({ costUsd: cents / 100 }),
  };
  const { attributes, input, output } = await recordCall({ q: "Hello" }, result, options);
  expect([input[0].parts, output[0].parts, attributes["headwater.cost_usd"]]).toEqual([
    [text("Hello")],
    [text("Hi")],
    0.5,
  ]);
});

test("the cached tokens of a Responses call are part of its input", async () => {
  const usage = { input_tokens: 10, output_tokens: 2, input_tokens_details: { cached_tokens: 4 } };
  const { attributes } = await recordCall({ model: "m1", messages: [] }, { usage });
  expect(attributes).toMatchObject({ "gen_ai.usage.input_tokens": 10, "gen_ai.usage.cache_read.input_tokens": 4 });
});
