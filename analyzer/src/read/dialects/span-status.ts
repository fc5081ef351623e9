import { GEN_AI, type JsonObject } from "@headwater/model";
import type { Dialect, Reading } from "./dialect.ts";
import { text } from "./fields.ts";

/** Frameworks pause for a person, or pass control on, by throwing. Neither is a failure. */
const PAUSE = /^(?:[\w.]+\.)?(?!Keyboard)(?:\w*Interrupt|\w*ApprovalRequired\w*|CallDeferred)\b/;
const JUMP = /^(?:[\w.]+\.)?ParentCommand\b/;

/** What any span says about how it ended. */
export const spanStatus: Dialect = ({ status, attributes, events }, known) => {
  const errorType = text(attributes[GEN_AI.errorType]);
  const exception = events.findLast((event) => event.name === "exception")?.attributes ?? {};
  const thrown = text(exception["exception.type"]);
  if (status.code !== "error" && (!errorType || status.code === "ok")) {
    const failure = statedFailure(attributes, known);
    if (failure) return failure;
    // An instrumentation that knows a pause to be no error records the exception, and calls the span a success.
    return { status: PAUSE.test(thrown ?? "") ? "waiting" : "ok" };
  }
  const names = [thrown, errorType, status.message, nameInStack(status.message)].filter((name) => name !== undefined);
  if (names.some((name) => PAUSE.test(name))) return { status: "waiting" };
  if (names.some((name) => JUMP.test(name))) return { status: "ok" };
  return { status: "error", error: status.message || text(exception["exception.message"]) || names[0] || undefined };
};

/** Some instrumentations leave a span's status alone, and tell of a failure in an attribute. */
function statedFailure(attributes: JsonObject, { kind, finishReason = "", reply }: Reading): Reading | undefined {
  if (kind === "model" && /^(?:error|failed|malformed_function_call)$/i.test(finishReason) && !reply?.calls.length)
    return { status: "error", error: `The model's reply ended with "${finishReason}".` };
  if (kind === "tool" && (attributes["gen_ai.tool.status"] ?? attributes["tool.status"]) === "error")
    return { status: "error" };
  return undefined;
}

/** LangChain.js gives an error as its message, an empty line and its stack, which opens with `Name: message`. */
function nameInStack(error: string): string | undefined {
  const found = /\n\n(\w+)(?:: |\n)/.exec(error);
  return found && error.startsWith(error.slice(0, found.index), found.index + found[0].length) ? found[1] : undefined;
}
