import { GEN_AI } from "@headwater/model";
import type { Dialect } from "./dialect.ts";
import { text } from "./fields.ts";

/** Frameworks pause for a person, or pass control on, by throwing. Neither is a failure. */
const PAUSE = /^(?:[\w.]+\.)?(?!Keyboard)(?:\w*Interrupt|\w*ApprovalRequired\w*|CallDeferred)\b/;
const JUMP = /^(?:[\w.]+\.)?ParentCommand\b/;

/** What any span says about how it ended. */
export const spanStatus: Dialect = ({ status, attributes, events }) => {
  const errorType = text(attributes[GEN_AI.errorType]);
  if (status.code !== "error" && (!errorType || status.code === "ok")) return { status: "ok" };
  const exception = events.findLast((event) => event.name === "exception")?.attributes ?? {};
  const names = [text(exception["exception.type"]), errorType, status.message].filter((name) => name !== undefined);
  if (names.some((name) => PAUSE.test(name))) return { status: "waiting" };
  if (names.some((name) => JUMP.test(name))) return { status: "ok" };
  return { status: "error", error: status.message || text(exception["exception.message"]) || names[0] || undefined };
};
