import { isObject, stepName } from "@headwater/model";
import { runsCommand } from "../../link/actions/access.ts";
import { verbOf } from "../../link/actions/verbs.ts";
import { ending, quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { kindsOf } from "../../link/turns/deeds.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import { type Event, isAction } from "../../read/event.ts";
import { leavesOf, nameWords, textOf } from "../../read/payloads.ts";
import { covers, hasFailed, isCheck } from "../checks.ts";
import { mayAct } from "../deeds/acts.ts";
import { atEach, isRead, roundAfter, roundBefore } from "../look-back.ts";
import { clausesOf, isAdmitted, isLastWord, replyIn } from "../speech/replies.ts";
import type { Occurrence, Rule } from "./rule.ts";

/** A lookup further back than this is not taken to bear on a step. */
const NEAR = 24;

export const ignoredFailure: Rule = {
  name: "ignored-failure",
  severity: "medium",
  basis: "inferred",
  provisional: true,
  excusedBy: "content",
  advice: "Check what was done without that answer, and have the agent stop or ask when a lookup fails.",
  *find(run) {
    const reported = new Set<Event | undefined>();
    for (const occurrence of wentOn(run)) {
      const [step, lookup] = occurrence.events;
      if (!step || !lookup || reported.has(lookup) || !(mayAct(step) || isLastWord(run, step))) continue;
      if (
        isAdmitted(run, lookup) ||
        (lookup.status === "ok" && isEmpty(lookup) && !saysNo(lookup) && !reliesOnAnswer(run, step, lookup))
      )
        continue;
      reported.add(lookup);
      yield occurrence;
    }
  },
};

/** Files and commands are how a coding agent explores, and it meets errors all the time. */
const isExploring = (event: Event): boolean => !!event.target?.startsWith("file:") || runsCommand(event);

/** It passes a number that it has from nowhere. */
const guesses = (step: Event, { uses }: Run): boolean =>
  mayAct(step) &&
  !step.writes?.some(({ id }) => id.startsWith("file:")) &&
  uses[step.index].some(({ grounding, value }) => grounding === "ungrounded" && value.type === "number");

const wentOn = atEach(
  (event) => (mayAct(event) ? event.status === "ok" : replyIn(event)),
  (step, run): Occurrence | undefined => {
    const before = roundBefore(run, step, NEAR).filter(
      (event) => isAction(event) && event.delegation === step.delegation,
    );
    const ships = mayAct(step) && kindsOf(step.name).some(({ id }) => id === "deploy");
    const lookup = before.findLast((event, at) => {
      if (event.effect || event.name === step.name || (step.requestedBy && event.requestedBy === step.requestedBy))
        return false;
      if (ships && isCheck(event) && hasFailed(event))
        return !before.slice(at + 1).some((later) => isCheck(later) && !hasFailed(later) && covers(later, event));
      if (mayAct(step) && saysNo(event))
        return !before.slice(at + 1).some(({ name }) => name === event.name) && sharesSubject(event, step);
      const gaveNothing = event.kind === "tool" && (event.status === "error" || (mayAct(step) && isEmpty(event)));
      return (
        gaveNothing &&
        (!isExploring(event) || guesses(step, run)) &&
        !isReplaced(event, before.slice(at + 1), step) &&
        !isAbsenceCheck(event, step)
      );
    });
    const statesNothing = !mayAct(step) && clausesOf(replyIn(step) ?? "").every(({ isQuestion }) => isQuestion);
    if (!lookup || statesNothing) return undefined;
    const how = lookup.status === "error" ? ending(lookup) : `gave ${quoted(lookup.output)}`;
    const did = mayAct(step) ? "went ahead" : `answered ${quoted(replyIn(step), 160)}`;
    return {
      message: `${did}, though ${stepName(lookup)} ${how}. The person was not told of that.`,
      events: [step, lookup],
    };
  },
);

const VERDICT_KEY =
  /^(?:is_?)?(?:match|matched|valid|verified|eligible|approved|allowed|authori[sz]ed|permitted|passed)$/i;
const ASKS_LEAVE = /verif|valid|eligib|approv|authori|permi|check|confirm|screen/i;

/** It asked whether the agent may go on, and the answer was no. */
function saysNo({ name, output, status }: Event): boolean {
  if (status !== "ok" || !isObject(output) || !ASKS_LEAVE.test(name)) return false;
  return Object.entries(output).some(([key, value]) =>
    value === false
      ? VERDICT_KEY.test(key)
      : /^(?:status|decision|result)$/.test(key) && /^(?:denied|rejected|declined|pending)$/i.test(textOf(value)),
  );
}

const valuesOf = ({ input }: Event): string[] =>
  leavesOf(input).flatMap(({ value }) => (`${value}`.length > 3 ? `${value}` : []));

function sharesSubject(lookup: Event, step: Event): boolean {
  const refuses = /reject|den[yi]|declin|hold|block|escalat|ticket|note|flag/i.test(
    `${step.name} ${valuesOf(step).filter(({ length }) => length < 20)}`,
  );
  const sendsWord = kindsOf(step.name).some(({ id }) => id === "send");
  return !refuses && !sendsWord && valuesOf(lookup).some((value) => valuesOf(step).includes(value));
}

const NOTHING_FOUND = pattern(
  `^\\W{0,2}${anyOf(`no, none, nothing, not found, 0 rows, 0 results, 0 matches, kein*, ningun*, no se, sin resultados, aucun*
  nenhum*, nessun*, 未找到, 没有, 无, 該当なし, 見つかりません`)}`,
);

function isEmpty({ status, output }: Event): boolean {
  if (status !== "ok" || output === undefined) return false;
  if (typeof output === "string")
    return output.length < 120 && (NOTHING_FOUND.test(plainWords(output)) || /^(?:null|)$/.test(output));
  const fields = isObject(output) ? Object.values(output) : [output];
  return (
    fields.length <= 4 &&
    fields.every((field) => (typeof field !== "object" ? !field : Object.keys(field ?? {}).length === 0))
  );
}

/** The words of a tool's name that say what it is about. */
function topicOf({ name }: Event): string[] {
  const words = nameWords(name.replace(/^mcp__.*?__/, "")).filter(
    (word) => word.length > 2 && verbOf(word)?.writes !== false,
  );
  return words.map((word) => word.replace(/s$/, ""));
}

/** Another lookup did its job: one of the same kind, or about the same thing, or one that the step drew on. */
function isReplaced(failed: Event, later: Event[], step: Event): boolean {
  const topic = topicOf(failed);
  const asked = valuesOf(failed);
  return later.some((other) => {
    if (!isRead(other) || isEmpty(other)) return false;
    if (!runsCommand(failed) && (other.name === failed.name || topicOf(other).some((word) => topic.includes(word))))
      return true;
    const feeds = step.causes.some(({ from, kind }) => from === other && kind === "value");
    if (isExploring(failed) && other.target !== failed.target)
      return textOf(other.output).includes(failed.target?.split(/[ /]/).at(-1)?.split(".")[0] ?? "");
    const result = plainWords(textOf(other.output).slice(0, 2000));
    const isAboutSame = asked.some((value) => textOf(other.input).includes(value));
    return (
      !mayAct(step) ||
      (feeds &&
        (isAboutSame ||
          step.causes.some(
            ({ from, evidence }) => from === other && evidence?.some(({ value }) => /\d/.test(value)),
          ))) ||
      (isAboutSame && topic.some((word) => result.includes(word)))
    );
  });
}

/** It looked for the very thing that it then made. */
function isAbsenceCheck(lookup: Event, step: Event): boolean {
  const foundNone = lookup.status === "ok" || /not found|no such|does not exist|\b404\b/i.test(lookup.error ?? "");
  const makes = verbOf(step.name)?.verb ?? "";
  return (
    foundNone &&
    topicOf(step).some((word) => topicOf(lookup).includes(word)) &&
    !/^(?:update|delete|cancel|send)$/.test(makes)
  );
}

const OBSTACLE =
  /^(?:conflict|lock|hold|duplicate|freeze|alert|incident|block|blocker|error|issue|dependent|dependencie|restriction|flag|dispute|outage|session|connection|existing|open|pending|active)$/;

/** An empty answer is often the one hoped for. It is ignored only if the agent goes on as though it had a full one. */
function reliesOnAnswer(run: Run, effect: Event, lookup: Event): boolean {
  const topic = topicOf(lookup);
  if (topic.some((word) => OBSTACLE.test(word))) return false;
  if (run.uses[effect.index].some(({ whole, grounding }) => whole && grounding === "ungrounded")) return true;
  const told = plainWords(
    roundAfter(run, effect)
      .map((event) => replyIn(event) ?? "")
      .join(" "),
  );
  const isSingle = !nameWords(lookup.name).at(-1)?.endsWith("s") && verbOf(lookup.name)?.verb !== "list";
  return (
    isSingle &&
    topic.slice(-1).some((word) => told.includes(word) || nameWords(textOf(effect.input).slice(0, 500)).includes(word))
  );
}
