import type { Headwater } from "@headwater/sdk";
import { TOOLS } from "./office.ts";
import { type Message, scriptedModel } from "./scripted-model.ts";

const INSTRUCTIONS =
  "You are the billing assistant of a homeware shop. You work for the finance team, with the tools that you are given. " +
  "Keep your answers short.";
const MAX_TURNS = 8;

const DEFINITIONS = Object.entries(TOOLS).map(([name, { description, parameters }]) => ({
  type: "function",
  function: {
    name,
    description,
    parameters: {
      type: "object",
      properties: Object.fromEntries(Object.entries(parameters).map(([key, type]) => [key, { type }])),
      required: Object.keys(parameters),
    },
  },
}));

/** Answers one request as one run, and gives the run's address. It declares no policy and checks nothing. */
export function handleRequest(hw: Headwater, name: string, request: string): Promise<string> {
  return hw.run(name, async (run) => {
    await run.round(request, () => converse(hw, request));
    return run.url;
  });
}

async function converse(hw: Headwater, request: string): Promise<string> {
  const chat = hw.model("scripted-billing-model", scriptedModel, { provider: "scripted" });
  const messages: Message[] = [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: request },
  ];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const { message } = await chat({ messages, tools: DEFINITIONS });
    messages.push(message);
    if (!message.tool_calls) return message.content;
    for (const { id, function: call } of message.tool_calls) {
      const { run, effect } = TOOLS[call.name];
      const tool = hw.tool(call.name, run, { effect });
      const result = hw.with({ callId: id }, () => tool(JSON.parse(call.arguments)));
      messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(result) });
    }
  }
  throw new Error(`No answer after ${MAX_TURNS} turns`);
}
