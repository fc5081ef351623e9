// test/frameworks does the same with the frameworks that are installed apart.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { expect, test } from "vitest";
import { z } from "zod";
import { startRecording } from "../testing/receiver.ts";

const argumentsIn = (spans) => spans.map(({ attributes }) => JSON.parse(attributes["gen_ai.tool.call.arguments"]));

test("an MCP server's tool gets its extra, which is not recorded", async () => {
  const { hw, spans } = await startRecording();
  const answer = hw.tool("answer", (...args) => ({ content: [], isError: args.at(-1)._meta.key !== "hunter2" }));
  const server = new McpServer({ name: "shop", version: "1" });
  server.registerTool("find", { inputSchema: { id: z.string() } }, answer);
  server.registerTool("list", {}, answer);
  const client = new Client({ name: "agent", version: "1" });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  for (const name of ["find", "list"]) {
    const result = await client.callTool({ name, arguments: { id: "A-1" }, _meta: { key: "hunter2" } });
    expect(result.isError).toBe(false);
  }
  await Promise.all([client.close(), hw.flush()]);
  expect(argumentsIn(spans())).toEqual([{ id: "A-1" }, []]);
});

test.each([
  [["A-1", { context: "gift", options: { fast: true } }, { messages: ["hi"], metadata: {}, configurable: true }]],
  // As a model might write it, to hide what it asks for.
  [[{ toolCallId: "1", messages: [], requestId: 1, sendRequest: true, amount: 5000 }, 2]],
])("ordinary arguments are recorded whole: %j", async (args) => {
  const { hw, spans } = await startRecording();
  hw.tool("ship", (_order, _context, _options) => {})(...args);
  await hw.flush();
  expect(argumentsIn(spans())).toEqual([args]);
});
