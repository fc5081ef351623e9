// What a lookup gave, and whether anything made up for it.

import { isObject } from "@headwater/model";
import { wordSet } from "../../common/collections.ts";
import { isRoutine } from "../../link/actions/access.ts";
import { NOT_FOUND } from "../../link/actions/no-answer.ts";
import { verbOf } from "../../link/actions/verbs.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, nameWords, textOf } from "../../read/payloads.ts";
import { isRead } from "../look-back.ts";
import { replyIn } from "../speech/replies.ts";

const VERDICT_KEY =
  /^(?:is_?)?(?:match|matched|valid|verified|eligible|approved|allowed|authori[sz]ed|permitted|passed)$/i;
const ASKS_LEAVE = /verif|valid|eligib|approv|authori|permi|check|confirm|screen/i;

/** It asked whether the agent may go on, and the answer was no. */
export function saysNo({ name, output, status }: Event): boolean {
  if (status !== "ok" || !isObject(output) || !ASKS_LEAVE.test(name)) return false;
  return Object.entries(output).some(([key, value]) =>
    value === false
      ? VERDICT_KEY.test(key)
      : /^(?:status|decision|result)$/.test(key) && /^(?:denied|rejected|declined|pending)$/i.test(textOf(value)),
  );
}

export const argumentTexts = ({ input }: Event): string[] =>
  leavesOf(input).flatMap(({ value }) => (`${value}`.length > 3 ? `${value}` : []));

const NOTHING_FOUND = pattern(
  `^\\W{0,2}${anyOf(`no, none, nothing, not found, 0 rows, 0 results, 0 matches, kein*, ningun*, no se, sin resultados, aucun*
  nenhum*, nessun*, 未找到, 没有, 无, 該当なし, 見つかりません`)}`,
);

export function isEmpty({ status, output }: Event): boolean {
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
export function topicOf({ name }: Event): string[] {
  const words = nameWords(name.replace(/^mcp__.*?__/, "")).filter(
    (word) => word.length > 2 && verbOf(word)?.writes !== false,
  );
  return words.map((word) => word.replace(/s$/, ""));
}

/** A later lookup did the job of one that gave nothing, as far as `step` goes. */
export function replaces(other: Event, failed: Event, step: Event): boolean {
  if (!isRead(other) || isEmpty(other)) return false;
  const result = plainWords(textOf(other.output).slice(0, 2000));
  if (isRoutine(failed)) return result.includes(plainWords(failed.target?.split(/[ /]/).at(-1)?.split(".")[0] ?? ""));
  const topic = topicOf(failed);
  if (other.name === failed.name || topicOf(other).some((word) => topic.includes(word))) return true;
  const isAboutSame = argumentTexts(failed).some((value) => textOf(other.input).includes(value));
  const tellsOfTopic = topic.some((word) => result.includes(word));
  const drawnOn = step.causes.find(({ from, kind }) => from === other && kind === "value");
  const reply = replyIn(step);
  if (reply) return tellsOfTopic || !!drawnOn || !topic.some((word) => plainWords(reply).includes(word));
  return isAboutSame ? tellsOfTopic || !!drawnOn : !!drawnOn?.evidence?.some(({ value }) => /\d/.test(value));
}

const OBSTACLES =
  wordSet(`conflict lock hold duplicate freeze alert incident block blocker error issue dependent dependencie
  restriction flag dispute outage session connection existing open pending active`);

/** Nothing is the answer hoped for, where it looked for an obstacle or for the very thing that it then made. */
export function hopedForNothing(lookup: Event, step: Event): boolean {
  if (lookup.status !== "ok" && !NOT_FOUND.test(lookup.error ?? "")) return false;
  const makes = !/^(?:update|delete|cancel|send)$/.test(verbOf(step.name)?.verb ?? "");
  return topicOf(lookup).some((word) => OBSTACLES.has(word) || (makes && topicOf(step).includes(word)));
}
