import { WITHHELD } from "@headwater/model";
import { expect, test } from "vitest";
import { fixture, recordsOf } from "../testing/files.ts";
import { noise, redactorWith, SECRETS } from "../testing/secrets.ts";

const redactor = redactorWith();
const [plain] = recordsOf(fixture("otlp-two-runs.jsonl"));
const keptOf = (attributes, by = redactor) => by.record({ ...plain, attributes }).attributes;

test("a record with nothing to redact is not copied", () => {
  expect(redactor.record(plain)).toBe(plain);
});

test("every place that holds text is redacted, in a copy", () => {
  const holding = (text) => {
    const attributes = { said: text, [text]: 1, ["__proto__"]: { list: [{ [text]: text }] } };
    return {
      ...plain,
      name: text,
      status: { code: "error" as const, message: text },
      attributes,
      body: { parts: [text] },
      severity: { number: 9, text },
      events: [{ time: "1", name: text, attributes }],
      links: [{ traceId: plain.traceId, spanId: plain.spanId, attributes }],
      resource: attributes,
      scope: { name: text, version: text },
    };
  };
  const arrived = holding(SECRETS.gitHub);
  const kept = redactor.record(arrived);
  expect(JSON.stringify(kept)).toBe(JSON.stringify(holding(redactor.text(SECRETS.gitHub))));
  expect(arrived).toEqual(holding(SECRETS.gitHub));
  expect(redactor.record(kept)).toBe(kept);
});

test("an attribute's name marks its value as a secret", () => {
  const given = (value, pin) => ({
    "db.password": value,
    "http.request.header.authorization": [`Bearer ${value}`],
    "http.request.header.x-api-key.0": value,
    "vault.passphrase": pin,
    "gen_ai.request.max_tokens": 4096,
    "headwater.effect.idempotency_key": "refund-8842-a1b2c3d4e5",
  });
  expect(keptOf(given("open5esame", 4711))).toEqual(given(redactor.conceal("open5esame"), redactor.conceal("4711")));
});

test("a copy of a concealed value is replaced in the whole record, but for its ids, and in no other", () => {
  const password = noise(14);
  const holding = (value) => ({
    ...plain,
    name: `sign in with ${value}`,
    status: { code: "error" as const, message: `${value} was refused` },
    attributes: { said: [`Use ${value}.`], part: `x${password}`, "db.password": value, "session.id": password },
    events: [{ time: "1", name: "log", attributes: { url: `/in/${value}` } }],
  });
  expect(redactor.record(holding(password))).toEqual(holding(redactor.conceal(password)));
  expect(keptOf({ said: password })).toEqual({ said: password });
});

test.each([
  (reply) => ({ "gen_ai.tool.name": "get_secret", "gen_ai.tool.call.result": JSON.stringify(reply) }),
  (reply) => ({ "tool.name": "vault__readSecretValue", "output.value": { content: [{ type: "text", text: reply }] } }),
  (reply) => ({
    messages: JSON.stringify([
      { tool_calls: [{ id: "a", function: { name: "get_password" } }] },
      { tool_call_id: "a", content: reply },
      { tool_call_id: "b", content: "ORD-204817" },
    ]),
  }),
  (reply) => ({
    "m.1.tool_call.id": "a",
    "m.1.tool_call.function.name": "get_api_key",
    "m.2.tool_call_id": "a",
    "m.2.content": reply,
  }),
])("the reply of a tool that reads a secret is concealed, unless it is a sentence (%#)", (given) => {
  expect(keptOf(given(noise(14)))).toEqual(given(redactor.conceal(noise(14))));
  expect(keptOf(given("No such secret"))).toEqual(given("No such secret"));
});

const SHELL_CALLS = [
  (command, stdout) => ({
    "gen_ai.tool.name": "bash",
    "gen_ai.tool.call.arguments": JSON.stringify({ command }),
    "gen_ai.tool.call.result": JSON.stringify({ stdout }),
  }),
  (command, reply) => ({ "tool.name": "shell", "input.value": { command }, "output.value": reply }),
  (command, content) => ({
    messages: JSON.stringify([
      { tool_calls: [{ id: "a", function: { name: "bash", arguments: JSON.stringify({ command }) } }] },
      { tool_call_id: "a", content },
      { content: [{ type: "tool_use", id: "b", input: { command: ["sh", "-c", command] } }] },
      { content: [{ type: "tool_result", tool_use_id: "b", content }] },
    ]),
  }),
  (command, reply) => ({
    "m.1.tool_call.id": "a",
    "m.1.tool_call.function.arguments": JSON.stringify({ command }),
    "m.2.tool_call_id": "a",
    "m.2.content": reply,
  }),
];

test.each([
  "aws secretsmanager get-secret-value --secret-id db --query SecretString --output text",
  "gcloud secrets versions access latest --secret db",
  "vault kv get -field=value shop/db",
  "op read op://shop/db/value",
  "printenv DB_PASSWORD",
  'echo "$OPENAI_API_KEY"',
  "cat /run/secrets/db",
])("what `%s` prints is concealed", (command) => {
  for (const call of SHELL_CALLS)
    expect(keptOf(call(command, `${noise(14)}\n`))).toEqual(call(command, `${redactor.conceal(noise(14))}\n`));
});

test.each(["git rev-parse HEAD", 'echo "$API_KEY" | deploy', "echo $TOKEN_FILE", "ls /run/secrets/", "shop read 7"])(
  "what `%s` prints stays",
  (command) => {
    for (const call of SHELL_CALLS) expect(keptOf(call(command, noise(14)))).toEqual(call(command, noise(14)));
  },
);

test("a value is still known by the token that it had before its form was known", () => {
  const before = redactorWith({ defaults: false, keys: ["ssn"] }).conceal("078-05-1120");
  expect(redactor.conceal("078-05-1120")).not.toBe(before);
  expect(redactor.tokensOf("078-05-1120")).toContain(before);
});

const assistant = (...content) => ({ role: "assistant", content });
const MESSAGES = {
  GenAI: (r) => ({
    role: "assistant",
    parts: [
      { type: "reasoning", content: r },
      { type: "text", content: "Hi" },
    ],
  }),
  Anthropic: (r) => assistant({ signature: r, thinking: r, type: "thinking" }, { type: "redacted_thinking", data: r }),
  "OpenAI Responses": (r) => ({
    id: "rs_1",
    type: "reasoning",
    summary: [{ type: "summary_text", text: r }],
    encrypted_content: r,
  }),
  DeepSeek: (r) => ({ role: "assistant", content: "Hi", reasoning_content: r }),
  OpenRouter: (r) => ({ role: "assistant", reasoning: r, reasoning_details: [{ type: "reasoning.text", text: r }] }),
  Ollama: (r) => ({ role: "assistant", content: "Hi", thinking: r }),
  Gemini: (r) => ({
    role: "model",
    parts: [
      { text: r, thought: true },
      { text: "Hi", thought: false },
    ],
  }),
  Bedrock: (r) => assistant({ reasoningContent: { reasoningText: { text: r } } }, { text: "Hi" }),
  LangChain: (r) => ({
    type: "ai",
    content: [{ type: "reasoning", reasoning: r }],
    additional_kwargs: { reasoning: r },
  }),
  Vercel: (r) => assistant({ type: "reasoning", text: r }),
  "Pydantic AI": (r) => ({ parts: [{ content: r, part_kind: "thinking" }] }),
};

test.each(Object.entries(MESSAGES))("reasoning is withheld from a message of %s", (_, message) => {
  const given = (r) => ({
    whole: message(r),
    text: JSON.stringify([message(r)]),
    twice: JSON.stringify(JSON.stringify(message(r))),
  });
  expect(keptOf(given("Hmm."))).toEqual(given(WITHHELD));
  expect(keptOf(given("Hmm."), redactorWith({}, { storeReasoning: true }))).toEqual(given("Hmm."));
});

test("reasoning is withheld from flattened and cut messages, and its counts and settings stay", () => {
  const part = "llm.output_messages.0.message.contents";
  const given = (r) => ({
    "ai.response.reasoning": r,
    [`${part}.0.message_content.type`]: "reasoning",
    [`${part}.0.message_content.text`]: r,
    [`${part}.1.message_content.type`]: "text",
    [`${part}.1.message_content.text`]: "Hi",
    "gen_ai.completion.0.role": "thinking",
    "gen_ai.completion.0.content": r,
    "gen_ai.completion.1.reasoning": r,
    cut: `[{"role":"assistant","parts":[{"type":"reasoning","content":"${r}`,
    "llm.token_count.completion_details.reasoning": 64,
    "llm.invocation_parameters": '{"reasoning":{"effort":"high"},"thinking":{"type":"enabled"}}',
    "gen_ai.tool.call.arguments": '{"reasoning":"It is overdue.","thought":"Add them up."}',
  });
  expect(keptOf(given("Hmm."))).toEqual(given(WITHHELD));
});
