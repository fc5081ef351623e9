import type { FailureClass } from "@headwater/model";
import { CUT_OFF, TIMED_OUT } from "../link/actions/no-answer.ts";
import type { Event } from "../read/event.ts";

const CLASSES: [FailureClass, RegExp][] = [
  ["timeout", TIMED_OUT],
  ["permission", /permission|denied|unauthori[sz]ed|forbidden|not allowed|EACCES|\b40[13]\b/i],
  ["resource", /quota|out of memory|no space|ENOSPC|budget|context length|insufficient|not enough/i],
  ["transient-tool", /rate.?limit|too many requests|unavailable|overloaded|try again|ECONN|\b(?:429|502|503)\b/i],
  ["transient-tool", CUT_OFF],
  ["world", /conflict|no longer|has changed|already exists|expired|\b409\b/i],
  ["specification", /invalid|malformed|required|missing|unexpected|SyntaxError|TypeError|\b4(?:00|22)\b/i],
];

/** It goes by English words and status codes in the message, so it can be wrong. */
export function classOfError(event: Event): FailureClass {
  if (event.kind === "validation") return "verification";
  return (
    CLASSES.find(([, words]) => words.test(event.error ?? ""))?.[0] ??
    (event.kind === "tool" ? "permanent-tool" : "unknown")
  );
}

const FROM_OUTSIDE = new Set<FailureClass>(["timeout", "permission", "resource", "transient-tool"]);

/** Whether an earlier write could be behind it. Nothing that the agent wrote makes a server time out. */
export function mayFollowFromWrite(error: Event): boolean {
  return !FROM_OUTSIDE.has(classOfError(error));
}
