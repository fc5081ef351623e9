import { type Event, isEffect } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

/** Only for effects that the agent or a policy declares irreversible. */
export const unguardedEffect: Rule = {
  name: "unguarded-effect",
  finds:
    "An irreversible effect had no checkpoint, passed check or read since the last wait. It needs a declared effect.",
  severity: "medium",
  excusedBy: "content",
  advice: "Save a checkpoint, or check the target again, just before an effect that cannot be undone.",
  *find({ steps, where }) {
    if (!where(isEffect).some(({ effect }) => effect?.reversibility === "irreversible")) return;
    let since: Event | undefined;
    let guarded = false;
    const read = new Set<string | undefined>();
    for (const event of steps) {
      if (event.kind === "resume" || event.kind === "wait") {
        [since, guarded] = [event, false];
        read.clear();
      }
      if (event.kind === "checkpoint" || (event.kind === "validation" && event.status === "ok")) guarded = true;
      if (event.kind === "tool" && !event.effect && event.status === "ok" && event.target) read.add(event.target);
      if (event.effect?.reversibility !== "irreversible" || event.details?.effect?.sandbox || event.retryOf) continue;
      const reliesOnFreshRead = event.causes.some(
        ({ from }) => from.kind === "tool" && !from.effect && from.index > (since?.index ?? -1),
      );
      if (guarded || reliesOnFreshRead || read.has(event.target)) continue;
      yield {
        message: `cannot be undone, and no checkpoint or check came before it${since ? ` since step ${since.step}` : ""}.`,
        events: [event, since],
      };
    }
  },
};
