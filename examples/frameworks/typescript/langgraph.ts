import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline/promises";
import { LangChainInstrumentation } from "@arizeai/openinference-instrumentation-langchain"; // Headwater
import { headwater } from "@headwater/sdk"; // Headwater
import { AIMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { tool } from "@langchain/core/tools";
import { Command, interrupt, isInterrupted, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { z } from "zod";
import { ANSWER, CALLS } from "./script.ts";
import { findOrder, INSTRUCTIONS, REQUEST, refundOrder } from "./shop.ts";

const hw = headwater({ service: "langgraph-js" }); // Headwater
new LangChainInstrumentation().manuallyInstrument(await import("@langchain/core/callbacks/manager")); // Headwater

const usage_metadata = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
const model = fakeModel();
for (const call of CALLS) model.respond(new AIMessage({ content: "", tool_calls: [call], usage_metadata }));
model.respond(new AIMessage({ content: ANSWER, usage_metadata }));

/** The graph pauses here, and runs this again from the top when it is resumed. */
async function refundIfApproved(refund: { orderId: string; email: string }): Promise<string> {
  return interrupt(`Refund ${refund.orderId}?`) === "yes" ? refundOrder(refund) : "Error: the refund was declined.";
}

const tools = [
  tool(findOrder, {
    name: "find_order",
    description: "Finds the order for an item.",
    schema: z.object({ item: z.string() }),
  }),
  tool(refundIfApproved, {
    name: "refund",
    description: "Refunds an order, and sends a receipt.",
    schema: z.object({ orderId: z.string(), email: z.string() }),
  }),
];

const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", async ({ messages }) => ({
    messages: await model.bindTools(tools).invoke([new SystemMessage(INSTRUCTIONS), ...messages]),
  }))
  .addNode("tools", new ToolNode(tools))
  .addEdge("__start__", "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile({ checkpointer: new MemorySaver() });

function advance(thread: string, input: Parameters<typeof graph.invoke>[0]): ReturnType<typeof graph.invoke> {
  const config = { configurable: { thread_id: thread } };
  return hw.run({ name: "refund", id: thread }, () => graph.invoke(input, config)); // Headwater
}

const thread = randomUUID();
const terminal = createInterface(process.stdin, process.stdout);
let state = await advance(thread, { messages: [new HumanMessage(REQUEST)] });
while (isInterrupted(state)) {
  const resume = await terminal.question(`${state.__interrupt__[0].value} (yes/no) `);
  state = await advance(thread, new Command({ resume }));
}
terminal.close();
console.log(state.messages.at(-1)?.text);
