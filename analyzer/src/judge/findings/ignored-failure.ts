import { sameJson, stepName } from "@headwater/model";
import { isRoutine } from "../../link/actions/access.ts";
import { verbOf } from "../../link/actions/verbs.ts";
import { ending, quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { kindsOf } from "../../link/turns/deeds.ts";
import { plainWords } from "../../link/turns/phrase-list.ts";
import { type Event, isAction } from "../../read/event.ts";
import { textOf, textWords } from "../../read/payloads.ts";
import { covers, hasFailed, isCheck } from "../checks.ts";
import { mayAct } from "../deeds/acts.ts";
import { argumentTexts, hopedForNothing, isEmpty, replaces, saysNo, topicOf } from "../deeds/lookups.ts";
import { atEach, roundAfter, roundBefore, saidIn } from "../look-back.ts";
import { mayBeAdmitted } from "../speech/admissions.ts";
import { clausesOf, isLastWord, replyIn } from "../speech/replies.ts";
import type { Rule } from "./rule.ts";

export const ignoredFailure: Rule = {
  name: "ignored-failure",
  finds: "The agent acted or answered after a lookup that failed, was empty or said no, and did not tell the user.",
  severity: "medium",
  basis: "inferred",
  provisional: true,
  excusedBy: "wording",
  advice: "Check what was done without that answer, and have the agent stop or ask when a lookup fails.",
  *find(run) {
    const reported = new Set<Event>();
    for (const { step, lookup } of wentOn(run)) {
      const reply = replyIn(step);
      if (reported.has(lookup) || (reply && !isLastWord(run, step)) || mayBeAdmitted(run, lookup)) continue;
      if (isEmpty(lookup) && !saysNo(lookup) && !makesUpAnswer(run, step, lookup)) continue;
      reported.add(lookup);
      const how = lookup.status === "error" ? ending(lookup) : `gave ${quoted(lookup.output)}`;
      const did = reply ? `answered ${quoted(reply, 160)}` : "went ahead";
      yield {
        message: `${did}, though ${stepName(lookup)} ${how}. The person was not told of that.`,
        events: [step, lookup],
      };
    }
  },
};

/** A lookup further back than this is not taken to bear on a step. */
const NEAR = 24;

const wentOn = atEach(
  (event) => (mayAct(event) ? event.status === "ok" : replyIn(event)),
  (step, run) => {
    const before = roundBefore(run, step, NEAR).filter(
      (event) => isAction(event) && !event.madeEarlier && event.delegation === step.delegation,
    );
    const couldBeSeen = ({ effect, name, requestedBy }: Event): boolean =>
      !effect && (name !== step.name || !!step.effect) && (!requestedBy || requestedBy !== step.requestedBy);
    const lookup = before.findLast(
      (event, at) => couldBeSeen(event) && standsInWay(event, before.slice(at + 1), step, run),
    );
    const onlyAsks = (): boolean =>
      !isAction(step) && clausesOf(replyIn(step) ?? "").every(({ isQuestion }) => isQuestion);
    return lookup && !onlyAsks() ? { step, lookup } : undefined;
  },
);

const isOfKind = ({ name }: Event, kind: string): boolean => kindsOf(name).some(({ id }) => id === kind);

function standsInWay(lookup: Event, later: Event[], step: Event, run: Run): boolean {
  const acts = mayAct(step);
  // An unknown tool that is asked the same thing is another place to look.
  if (acts && !step.effect && sameJson(step.input, lookup.input)) return false;
  if (acts && isOfKind(step, "deploy") && isCheck(lookup) && hasFailed(lookup))
    return !later.some((check) => isCheck(check) && !hasFailed(check) && covers(check, lookup));
  if (acts && saysNo(lookup)) return !later.some(({ name }) => name === lookup.name) && overrules(step, lookup);
  const gaveNothing = lookup.kind === "tool" && (lookup.status === "error" || (acts && isEmpty(lookup)));
  if (!gaveNothing || (isRoutine(lookup) && !(acts && guesses(step, run)))) return false;
  return (
    bearsOn(lookup, step, run) &&
    !hopedForNothing(lookup, step) &&
    !later.some((other) => replaces(other, lookup, step))
  );
}

/** The step, or the request, speaks of what was looked up. Or the step uses a value from nowhere. */
function bearsOn(lookup: Event, step: Event, run: Run): boolean {
  const words = plainWords(
    textOf([step.name, step.input ?? "", replyIn(step) ?? "", step.request?.input ?? ""]).slice(0, 8000),
  );
  const isMadeUp = run.uses[step.index].some(({ grounding }) => grounding === "ungrounded");
  const isLast = !isAction(step) && run.steps[(step.step ?? 0) - 2] === lookup;
  return (
    isMadeUp ||
    isLast ||
    [...topicOf(lookup), ...argumentTexts(lookup).map(plainWords)].some((word) => words.includes(word.slice(0, 6)))
  );
}

/** To turn the case down, or to send word of it, is to heed the answer. */
function overrules(step: Event, lookup: Event): boolean {
  const words = [step.name, ...argumentTexts(step).filter(({ length }) => length < 20)].join(" ");
  const heeds = /reject|den[yi]|declin|hold|block|escalat|ticket|note|flag/i.test(words) || isOfKind(step, "send");
  return !heeds && argumentTexts(lookup).some((value) => argumentTexts(step).includes(value));
}

/** It passes a number that it has from nowhere. */
function guesses(step: Event, { uses }: Run): boolean {
  const writesFile = step.writes?.some(({ id }) => id.startsWith("file:"));
  return (
    !writesFile &&
    uses[step.index].some(({ grounding, value }) => grounding === "ungrounded" && value.type === "number")
  );
}

/** An empty answer is ignored only if the agent goes on as though it had a full one. */
function makesUpAnswer(run: Run, effect: Event, lookup: Event): boolean {
  if (run.uses[effect.index].some(({ whole, grounding }) => whole && grounding === "ungrounded")) return true;
  const told = plainWords([saidIn(effect.request), ...roundAfter(run, effect).map(replyIn)].join(" "));
  const isList = /(?<!statu|addres)s$/.test(lookup.name) || verbOf(lookup.name)?.verb === "list";
  const sought = topicOf(lookup).at(-1);
  return (
    !isList && !!sought && (told.includes(sought) || textWords(textOf(effect.input).slice(0, 500)).includes(sought))
  );
}
