// A recorded request, as the library that speaks the protocols takes it.
import type { ChatCall, ChatMessage, ChatRequest, Json } from "@headwater/model";
import type { CallSettings, ModelMessage, Prompt, ToolChoice, ToolSet } from "ai";

export type LibraryRequest = CallSettings & Prompt & { tools?: ToolSet; toolChoice?: ToolChoice<ToolSet> };

interface Translation {
  options: LibraryRequest;
  /** Gives a tool its recorded name back. */
  callOf(call: { toolName: string; input: unknown }): ChatCall;
}

/** Gemini and some frameworks allow names that these protocols refuse. */
const sentName = (name: string): string => name.replace(/[^\w-]/g, "_");

export async function toLibrary(request: ChatRequest, protocol: string): Promise<Translation> {
  const { jsonSchema } = await import("ai");
  const { messages, tools = [], settings = {} } = wellFormed(request);
  const { maxTokens, stop, toolChoice, ...sampling } = settings;
  const recordedNames = new Map(tools.map(({ name }) => [sentName(name), name]));
  const described = tools.map(({ name, description, parameters }) => [
    sentName(name),
    { description, inputSchema: jsonSchema({ type: "object", properties: {}, ...parameters }) },
  ]);
  const opening = messages.findIndex(({ role }) => role !== "system");
  const names = new Map(messages.flatMap(({ calls = [] }) => calls.map(({ id, name }) => [id, name])));
  const options: LibraryRequest = {
    ...sampling,
    maxOutputTokens: maxTokens,
    stopSequences: stop,
    allowSystemInMessages: true,
    messages: messages.map((message, at) => {
      // Anthropic takes instructions only before the first message.
      const isLate = protocol === "anthropic" && message.role === "system" && at > opening;
      return libraryMessage(isLate ? { ...message, role: "user" } : message, names);
    }),
  };
  if (tools.length > 0) {
    options.tools = Object.fromEntries(described);
    if (toolChoice === "none" || toolChoice === "required") options.toolChoice = toolChoice;
    else if (toolChoice && recordedNames.has(sentName(toolChoice)))
      options.toolChoice = { type: "tool", toolName: sentName(toolChoice) };
  }
  return {
    options,
    callOf: ({ toolName, input }) => ({ name: recordedNames.get(toolName) ?? toolName, arguments: input as Json }),
  };
}

function libraryMessage(message: ChatMessage, names: Map<string | undefined, string>): ModelMessage {
  const { role, content = "", calls = [], callId = "", failed } = message;
  if (role === "tool") {
    const output = { type: failed ? "error-text" : "text", value: content } as const;
    const toolName = sentName(names.get(callId) ?? "tool");
    return { role, content: [{ type: "tool-result", toolCallId: callId, toolName, output }] };
  }
  if (role !== "assistant") return { role, content };
  const parts = calls.map(
    ({ id = "", name, arguments: input = {} }) =>
      ({ type: "tool-call", toolCallId: id, toolName: sentName(name), input }) as const,
  );
  return { role, content: [...(content ? [{ type: "text", text: content } as const] : []), ...parts] };
}

/** Half of a surrogate pair, as a cut may leave, makes endpoints refuse the whole request. */
function wellFormed(request: ChatRequest): ChatRequest {
  return JSON.parse(JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
}
