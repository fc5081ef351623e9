import { sameJson } from "@headwater/model";
import { isRoutine } from "../../link/actions/access.ts";
import { verbOf } from "../../link/actions/verbs.ts";
import { ending } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import type { Event } from "../../read/event.ts";
import { madeTwice, rewordings, wasFoundLost, wasFoundMissing } from "../deeds/repeated.ts";
import { isRead, saidIn, stepsBefore } from "../look-back.ts";
import type { Rule } from "./rule.ts";

const ASKS_AGAIN = pattern(
  anyOf(`once more, one more, another, again, a second, resend, re-send, noch einmal, nochmal*, erneut, otra vez, de nuevo, otro, otra
  encore, à nouveau, renvo*, novamente, de novo, reenvi*, 再, もう一度`),
);
const ASKS_FOR_SEVERAL = pattern(
  anyOf(
    `twice, two, three, pair of, couple of, both, identical, each, zweimal, zwei, beide, dos, ambos, deux, duas, dois, due, 两, 2回, 二回, 2つ, 二つ`,
  ),
);

export const duplicateEffect: Rule = {
  name: "duplicate-effect",
  finds:
    "An effect repeats an earlier one that was not refused, undone or deduplicated. Medium if the user spoke in between, or only the wording differs.",
  severity: "high",
  basis: "inferred",
  excusedBy: "content",
  advice: "Check whether it took effect twice, and send an idempotency key that stays the same across retries.",
  *find(run) {
    for (const [event, { of, execution }] of [...run.repeats, ...rewordings(run), ...madeTwice(run)]) {
      if (execution === "deduplicated" || isExcused(of, event, run)) continue;
      const since = event.request !== of.request ? event.request : undefined;
      const asked = plainWords(saidIn(event.request));
      if (execution === "duplicate" && (since ? ASKS_AGAIN : ASKS_FOR_SEVERAL).test(asked)) continue;
      const isExact = run.repeats.has(event);
      const verb = execution === "duplicate" ? "repeats" : "may repeat";
      const alike = isExact || sameJson(event.input, of.input) ? "the same" : "nearly the same";
      const aside = since ? ` The person spoke in between, at step ${since.step}.` : "";
      yield {
        message: `${verb} step ${of.step}, which had ${alike} arguments and ${ending(of)}.${aside}`,
        events: [event, of, since],
        severity: isExact && !since ? "high" : "medium",
      };
    }
  },
};

/** These are taken a step at a time, with a look in between. */
const NUDGES = /^(?:move|adjust|increase|decrease|restart|reboot|reload|reset|flush|clear)$/;

function isExcused(first: Event, second: Event, run: Run): boolean {
  const isInferred = second.effect?.basis === "inferred";
  if (isInferred && isRoutine(second)) return true;
  const isNudge = isInferred && NUDGES.test(verbOf(second.name)?.verb ?? "");
  if (isNudge && stepsBefore(run, second, 12).some((step) => step.index > first.index && isRead(step))) return true;
  return wasFoundMissing(first, second, run) || wasFoundLost(first, second, run);
}
