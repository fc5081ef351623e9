import { GEN_AI } from "@headwater/model";
import type { Dialect } from "./dialect.ts";
import { text } from "./fields.ts";

/** Frameworks pause for a person, or pass control on, by throwing. Neither is a failure. */
const PAUSE = /^(?:[\w.]+\.)?(?!Keyboard)(?:\w*Interrupt|\w*ApprovalRequired\w*|CallDeferred)\b/;
const JUMP = /^(?:[\w.]+\.)?ParentCommand\b/;

/** What any span says about how it ended. */
export const spanStatus: Dialect = ({ status, attributes, events }) => {
  const errorType = text(attributes[GEN_AI.errorType]);
  const exception = events.findLast((event) => event.name === "exception")?.attributes ?? {};
  const thrown = text(exception["exception.type"]);
  if (status.code !== "error" && (!errorType || status.code === "ok")) {
    // An instrumentation that knows a pause to be no error records the exception, and calls the span a success.
    return { status: PAUSE.test(thrown ?? "") ? "waiting" : "ok" };
  }
  const names = [thrown, errorType, status.message, nameInStack(status.message)].filter((name) => name !== undefined);
  if (names.some((name) => PAUSE.test(name))) return { status: "waiting" };
  if (names.some((name) => JUMP.test(name))) return { status: "ok" };
  return { status: "error", error: status.message || text(exception["exception.message"]) || names[0] || undefined };
};

/** LangChain.js gives an error as its message, an empty line and its stack, which opens with `Name: message`. */
function nameInStack(error: string): string | undefined {
  const found = /\n\n(\w+)(?:: |\n)/.exec(error);
  return found && error.startsWith(error.slice(0, found.index), found.index + found[0].length) ? found[1] : undefined;
}
