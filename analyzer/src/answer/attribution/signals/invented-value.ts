import { groupBy, listed, stepName } from "@headwater/model";
import { unique } from "../../../common/collections.ts";
import { quoted } from "../../../link/phrases.ts";
import { type Event, isAction, isError } from "../../../read/event.ts";
import { textOf } from "../../../read/payloads.ts";
import type { Signal } from "./signal.ts";

export const MADE_UP = "ungrounded-argument";

/** An agent may name its own files, and a name that an edit went through with was no bad guess. */
const namesEditedFile = ({ effect, target, asWritten = [], status }: Event, text: string): boolean =>
  effect !== undefined && status === "ok" && [target, ...asWritten].includes(`file:${text.replace(/^\.\//, "")}`);

/** A specific value with no source, which an action then ran on. The blame goes to where it was first stated. */
export const inventedValue: Signal = function* ({ candidates, uses, surface, findings }) {
  const firstStated = new Map<string, Event>();
  const complaint = `${surface.error ?? ""} ${surface.status === "error" ? textOf(surface.output) : ""}`;
  const acted: { inventor: Event; user: Event; type: string; text: string }[] = [];
  for (const user of candidates) {
    for (const { grounding, whole, value } of uses[user.index]) {
      if (grounding !== "ungrounded") continue;
      const inventor = firstStated.get(value.text) ?? user;
      firstStated.set(value.text, inventor);
      if (whole && isAction(user) && !namesEditedFile(user, value.text)) acted.push({ inventor, user, ...value });
    }
  }
  const failedChecks = new Set(candidates.filter(({ kind, status }) => kind === "validation" && status === "error"));
  const failedCheck = (user: Event): boolean =>
    user.consequences.some(
      ({ to, relation, basis }) => relation === "verifies" && basis === "declared" && failedChecks.has(to),
    );
  // That rule knows which names and keys are the agent's to coin.
  const flagged = new Map(
    findings.flatMap(({ rule, severity, events }) => (rule === MADE_UP ? [[events[0], severity]] : [])),
  );
  for (const [event, inventions] of groupBy(acted, ({ inventor }) => inventor)) {
    const values = unique(inventions.map(({ text }) => text));
    const users = unique(inventions.map(({ user }) => user));
    const isAtFault =
      users.some(failedCheck) || users.includes(surface) || values.some((text) => complaint.includes(text));
    const severities = users.map(({ id }) => flagged.get(id));
    const isFlagged = severities.includes("high");
    const didHarm = isAtFault || isFlagged || severities.includes("medium") || users.some(isError);
    const later = users.find((user) => user !== event);
    const mayBeSum = inventions.every(({ type }) => type === "number");
    yield {
      event,
      // A sum that we could not retrace may well be right, unless the call that ran on it then failed its check.
      strength: users.some(failedCheck) ? 1 : (didHarm ? 1 : 0.3) * (mayBeSum ? 0.6 : 1),
      isProof: isAtFault || (surface.status !== "error" && isFlagged),
      reason: `the agent came up with ${listed(values.map((text) => quoted(text, 60)))}, which nothing before it had supplied${later ? `, and ${stepName(later)} used it` : ""}`,
      class: "invented-value",
      evidence: users,
    };
  }
};
