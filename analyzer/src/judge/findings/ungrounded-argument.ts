import { listed } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { isIdempotencyKey } from "../../link/actions/repeats.ts";
import { quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import type { Use } from "../../link/values/use.ts";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { mayAct } from "../deeds/acts.ts";
import { atEach, isRead, stepsBefore } from "../look-back.ts";
import type { Rule } from "./rule.ts";

export const ungroundedArgument: Rule = {
  name: "ungrounded-argument",
  severity: "high",
  basis: "inferred",
  advice: "Check the value against the system of record, and have the agent look it up or ask for it.",
  find: atEach(mayAct, (event, run) => {
    const madeUp = run.uses[event.index].filter(
      (use) => use.whole && use.grounding === "ungrounded" && !use.contradicts && !isHarmless(use, event, run),
    );
    if (madeUp.length === 0) return undefined;
    const values = madeUp.map(({ key, value }) => `${key ? `${key} ` : ""}${quoted(value.text, 60)}`);
    const mayBeSum = madeUp.every(({ value }) => value.type === "number" || value.type === "date");
    return {
      message: `used ${listed(unique(values))}, which first appeared in the model's own output.${mayBeSum ? " It may be a calculation that could not be retraced." : ""}`,
      events: [event, ...madeUp.map(({ origin }) => origin?.event ?? event.requestedBy)],
      // A refused call did no harm.
      severity: event.status === "error" || mayBeSum || !event.effect ? "medium" : "high",
    };
  }),
};

/** An agent has to coin its keys. A path that could be read or changed was there, however it came by the name. */
function isHarmless({ key, value: { text } }: Use, event: Event, run: Run): boolean {
  const wasChanged =
    event.status === "ok" && event.reads?.some(({ id }) => id.startsWith("file:") && text.endsWith(id.slice(5)));
  const wasRead = (): boolean =>
    stepsBefore(run, event, 30).some((step) => isRead(step) && textOf(step.input).includes(text));
  const isNewText =
    event.target?.startsWith("file:") && !event.target.endsWith(text) && /^(?:new|replace|content|text|to$)/i.test(key);
  return isIdempotencyKey(key, event) || !!wasChanged || !!isNewText || (/^[^:]*\//.test(text) && wasRead());
}
