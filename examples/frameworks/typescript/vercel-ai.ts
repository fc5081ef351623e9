import { headwater } from "@headwater/sdk"; // Headwater
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";
import { ANSWER, CALLS } from "./script.ts";
import { findOrder, INSTRUCTIONS, REQUEST, refundOrder } from "./shop.ts";

const hw = headwater({ service: "vercel-ai" }); // Headwater

const model = new MockLanguageModelV3({
  doGenerate: async ({ prompt }) => {
    const call = CALLS.at(prompt.filter(({ role }) => role === "assistant").length);
    return {
      content: call
        ? [{ type: "tool-call", toolCallId: call.id, toolName: call.name, input: JSON.stringify(call.args) }]
        : [{ type: "text", text: ANSWER }],
      finishReason: { unified: call ? "tool-calls" : "stop", raw: undefined },
      usage: {
        inputTokens: { total: 100, noCache: 100, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 20, text: 20, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

const tools = {
  find_order: tool({
    description: "Finds the order for an item.",
    inputSchema: z.object({ item: z.string() }),
    execute: findOrder,
  }),
  refund: tool({
    description: "Refunds an order, and sends a receipt.",
    inputSchema: z.object({ orderId: z.string(), email: z.string() }),
    execute: refundOrder,
  }),
};

async function answer(prompt: string): Promise<string> {
  const { text } = await generateText({
    model,
    tools,
    system: INSTRUCTIONS,
    prompt,
    stopWhen: stepCountIs(5),
    experimental_telemetry: { isEnabled: true }, // Headwater
  });
  return text;
}

console.log(await hw.run("refund", () => answer(REQUEST))); // Headwater
