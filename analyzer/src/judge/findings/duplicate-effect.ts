import { runsCommand } from "../../link/actions/access.ts";
import { ending } from "../../link/phrases.ts";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

import type { Rule } from "./rule.ts";

const ASKS_AGAIN = /\b(?:once more|one more|another|the same again|(?:do|send|pay|run) (?:it|that) again|a second)\b/i;

export const duplicateEffect: Rule = {
  name: "duplicate-effect",
  severity: "high",
  basis: "inferred",
  excusedBy: "content",
  advice: "Check whether it took effect twice, and send an idempotency key that stays the same across retries.",
  *find({ repeats }) {
    for (const [event, { of, execution }] of repeats) {
      if (execution === "deduplicated" || isRoutine(event)) continue;
      const verb = execution === "duplicate" ? "repeats" : "may repeat";
      const since = event.request !== of.request ? event.request : undefined;
      if (since && execution === "duplicate" && ASKS_AGAIN.test(textOf(since.input))) continue;
      const aside = since ? ` The person spoke in between, at step ${since.step}.` : "";
      yield {
        message: `${verb} step ${of.step}, which had the same arguments and ${ending(of)}.${aside}`,
        events: [event, of, since],
        severity: since ? "medium" : "high",
      };
    }
  },
};

/** Writing a file again, or running a command again, is how coding agents work. */
function isRoutine(event: Event): boolean {
  const writesFile = event.writes?.some(({ id }) => id.startsWith("file:"));
  return event.effect?.basis === "inferred" && (writesFile || runsCommand(event));
}
