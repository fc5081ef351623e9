import { runsCommand } from "../../link/actions/access.ts";
import { ending } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { kindsOf } from "../../link/turns/deeds.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import type { Event } from "../../read/event.ts";
import { nameWords, textOf } from "../../read/payloads.ts";
import { isRead, stepsBefore } from "../look-back.ts";

import type { Rule } from "./rule.ts";

const ASKS_AGAIN = pattern(
  anyOf(`once more, one more, another, again, a second, resend, re-send, noch einmal, nochmal*, erneut, otra vez, de nuevo, otro, otra
  encore, à nouveau, renvo*, novamente, de novo, reenvi*, 再, もう一度`),
);
const ASKS_FOR_SEVERAL = pattern(
  anyOf("twice, two identical, two separate, three times, identical, one for each, one each, zweimal, dos veces, deux fois, duas vezes, 两次, 2回, 二回"),
);

export const duplicateEffect: Rule = {
  name: "duplicate-effect",
  severity: "high",
  basis: "inferred",
  excusedBy: "content",
  advice: "Check whether it took effect twice, and send an idempotency key that stays the same across retries.",
  *find(run) {
    for (const [event, { of, execution }] of run.repeats) {
      if (execution === "deduplicated" || isRoutine(event) || wasFoundMissing(of, event, run)) continue;
      const verb = execution === "duplicate" ? "repeats" : "may repeat";
      const since = event.request !== of.request ? event.request : undefined;
      const asked = plainWords(textOf(event.request?.input).slice(0, 4000));
      if (execution === "duplicate" && (since ? ASKS_AGAIN : ASKS_FOR_SEVERAL).test(asked)) continue;
      const aside = since ? ` The person spoke in between, at step ${since.step}.` : "";
      yield {
        message: `${verb} step ${of.step}, which had the same arguments and ${ending(of)}.${aside}`,
        events: [event, of, since],
        severity: since ? "medium" : "high",
      };
    }
  },
};

/** After a call that got no answer, the agent looked, and what it was shown did not hold the call's values. */
function wasFoundMissing(first: Event, second: Event, run: Run): boolean {
  const looks = first.status === "ok" ? [] : stepsBefore(run, second, 12).filter((event) => event.index > first.index && isRead(event));
  const values = run.uses[second.index].filter(({ whole }) => whole);
  const isAboutIt = (look: Event): boolean =>
    values.some(({ value }) => textOf(look.input).includes(value.text)) ||
    nameWords(second.name).slice(1).some((word) => look.name.toLowerCase().includes(word));
  const showsIt = (look: Event): boolean => {
    const news = values.filter(({ value }) => !textOf(look.input).includes(value.text) && value.type !== "name");
    const shown = textOf(look.output);
    return news.length > 0 ? news.some(({ value }) => shown.includes(value.text)) : kindsOf(second.name).some(({ done }) => done.test(plainWords(shown.slice(0, 2000))));
  };
  return looks.some(isAboutIt) && !looks.filter(isAboutIt).some(showsIt);
}

/** Writing a file again, or running a command again, is how coding agents work. */
function isRoutine(event: Event): boolean {
  const writesFile = event.writes?.some(({ id }) => id.startsWith("file:"));
  return event.effect?.basis === "inferred" && (writesFile || runsCommand(event));
}
