import { ATTR, GEN_AI } from "@headwater/model";
import { expect, it } from "vitest";
import { fixture, jsonLines, read, recordsOf } from "../../testing/files.ts";

/** Each step as a line. */
const outline = (content) =>
  recordsOf(content)
    .slice(1)
    .map(({ attributes: said, status }) => {
      if (said[ATTR.role]) return `${said[ATTR.role]}: ${said[ATTR.input]}`;
      const outcome = `${status.code === "error" ? "failed " : ""}${said[GEN_AI.toolResult]}`;
      if (said[GEN_AI.toolName]) return `${said[GEN_AI.toolName]}(${said[GEN_AI.toolArguments]}): ${outcome}`;
      const [{ parts }] = JSON.parse(said[GEN_AI.outputMessages]);
      return parts.map(({ type, content, name }) => `${type} ${content ?? name}`).join(", ");
    });

it.each([
  ["bedrock", "failed declined"],
  ["responses", "declined"],
  ["gemini", '{"error":"declined"}'],
  ["langchain", "failed declined"],
  ["vercel", "failed declined"],
])("reads one conversation as %s writes it", (shape, refusal) => {
  const file = fixture(`${shape}-refund.json`);
  expect(read(file)).toMatchObject({ format: "chat", warnings: [] });
  expect(outline(file)).toEqual([
    "system: Be brief.",
    "person: Refund A17.",
    "reasoning Look first., tool_call find, tool_call refund",
    'find({"id":"A17"}): {"total":40}',
    `refund({"id":"A17"}): ${refusal}`,
    "text It failed.",
  ]);
});

it("reads Responses items in a bare list or on lines, with the provider's own calls", () => {
  const items = [
    { type: "web_search_call", id: "w", status: "completed", action: { query: "A17" } },
    { type: "mcp_call", id: "m", name: "ask", arguments: "{}", error: "down" },
    { role: "assistant", content: "Nothing." },
    { role: "assistant", content: "Sorry." },
  ];
  expect(outline(items)).toEqual([
    "tool_call web_search, tool_call ask, text Nothing.",
    'web_search({"query":"A17"}): ',
    "ask({}): failed down",
    "text Sorry.",
  ]);
  expect(read(jsonLines(items))).toEqual(read(items));
});

it.each([
  ["assistant", { executableCode: { code: "B7" }, text: null }, 'the keys "executableCode"'],
  ["assistant", { text: "hi", useTool: "B7" }, 'the keys "text, useTool"'],
  ["assistant", { toolUse: "B7" }, 'the keys "toolUse"'],
  ["assistant", { type: "tool-pay", input: "B7" }, 'type "tool-pay"'],
  ["tool", { type: "tool-approval-response", approvalId: "B7" }, 'type "tool-approval-response"'],
  ["user", ["B7"], "that are lists"],
])("keeps a block that it does not know, and warns: %s %j", (role, block, named) => {
  for (const message of [{ content: [block] }, { content: "hi", parts: [block] }]) {
    const file = [{ role, ...message }];
    expect(read(file).warnings).toEqual([expect.stringContaining(named)]);
    expect(outline(file)).toEqual([expect.stringContaining("B7")]);
  }
});

it.each([
  { input: ["a"] },
  { contents: [{ name: "a" }] },
  { type: "tool" },
  { type: "api_call" },
  { name: "kit", parts: ["bolt"] },
])("does not take %j for a chat", (file) => {
  expect(() => read(file)).toThrow("no spans or messages in a known form");
});
