// Frameworks hand a tool their context beside its arguments. It holds the whole history, and often credentials.

/** A context has all the members on one line. */
const SIGNS = [
  "toolCallId messages", // Vercel AI SDK
  "recursionLimit metadata", // LangChain's config and runtime
  "configurable.thread_id",
  "inheritableHandlers getChild", // LangChain's callback manager
  "usage isToolApproved", // OpenAI Agents SDK's RunContext
  "toolCall.callId", // and its details of the call
  "requestId sendRequest", // MCP's extra
  "mcpReq.send",
  "mastra requestContext",
  "mastra runtimeContext",
  "invocationContext functionCallId", // Google ADK
].map((line) => line.split(" ").map((path) => path.split(".")));

/** The arguments that are the tool's own. */
export function withoutContext(args: unknown[]): unknown[] {
  return args.some(isContext) ? args.filter((argument, at) => !isContext(argument, at)) : args;
}

function isContext(argument: unknown, at: number): boolean {
  if (typeof argument !== "object" || argument === null) return false;
  try {
    if (at > 0) return SIGNS.some((paths) => paths.every((path) => memberAt(argument, path) !== undefined));
    // A model writes the first argument, and must not be able to keep it off the record. It cannot write a function.
    const { sendRequest, isToolApproved, mcpReq } = argument as Record<string, unknown>;
    return typeof (sendRequest ?? isToolApproved ?? Object(mcpReq).send) === "function" && isContext(argument, 1);
  } catch {
    // A getter or a proxy threw.
    return false;
  }
}

function memberAt(holder: object, path: string[]): unknown {
  return path.reduce((held: unknown, key) => Object(held)[key], holder);
}
