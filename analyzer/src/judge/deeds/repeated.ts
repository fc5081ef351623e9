// Repeats that the arguments alone do not show, and what excuses a repeat.

import { sameJson } from "@headwater/model";
import { count } from "../../common/collections.ts";
import type { Repeat } from "../../link/actions/repeats.ts";
import type { Run } from "../../link/run.ts";
import { kindsOf } from "../../link/turns/deeds.ts";
import { plainWords } from "../../link/turns/phrase-list.ts";
import { type Event, isAction, isEffect } from "../../read/event.ts";
import { type Leaf, leavesOf, nameWords, textOf } from "../../read/payloads.ts";
import { atEach, isRead, stepsBefore } from "../look-back.ts";
import { tablesOf } from "../values/tables.ts";
import { mayAct } from "./acts.ts";

/** After a call that got no answer, the agent looked, and what it was shown did not hold the call's values. */
export function wasFoundMissing(first: Event, second: Event, run: Run): boolean {
  const looks =
    first.status === "ok"
      ? []
      : stepsBefore(run, second, 12).filter((event) => event.index > first.index && isRead(event));
  const values = run.uses[second.index].filter(({ whole }) => whole);
  const isAboutIt = (look: Event): boolean =>
    values.some(({ value }) => textOf(look.input).includes(value.text)) ||
    nameWords(second.name)
      .filter((word) => word.length > 3)
      .some((word) => look.name.toLowerCase().includes(word));
  const showsIt = (look: Event): boolean => {
    const news = values.flatMap(({ value }) => (textOf(look.input).includes(value.text) ? [] : plainWords(value.text)));
    const rows = tablesOf(look)
      .flat()
      .map((row) => row.map(({ value }) => value).join(" "));
    const shown = rows.length > 0 ? rows : [plainWords(textOf(look.output).slice(0, 2000))];
    if (news.length === 0) return kindsOf(second.name).some(({ done }) => shown.some((text) => done.test(text)));
    return shown.some((text) => news.filter((value) => text.includes(value)).length > news.length / 2);
  };
  return looks.some(isAboutIt) && !looks.filter(isAboutIt).some(showsIt);
}

const LOST =
  /fail|cancel|annul|anul|storn|abort|reject|declin|bounc|expired|crash|killed|void|revers|rolled back|失败|失敗|取消/i;

/** The first call went through, but the agent then saw that what it had started had come to nothing. */
export function wasFoundLost(first: Event, second: Event, run: Run): boolean {
  return stepsBefore(run, second, 30).some(
    (look) =>
      look.index > first.index &&
      isAction(look) &&
      !look.effect &&
      look.causes.some(({ from, kind }) => from === first && kind !== "context") &&
      LOST.test(textOf(look.output).slice(0, 400)),
  );
}

/** A tool of unknown kind that answers the same call with two different ids has made two things. */
export const madeTwice = atEach(
  (event) => !event.effect && mayAct(event),
  (event, run): [Event, Repeat] | undefined => {
    const of = stepsBefore(run, event, 30).findLast(
      (earlier) => earlier.name === event.name && earlier.status === "ok" && sameJson(earlier.input, event.input),
    );
    const [id, earlierId] = [event, of].map(
      (call) => /(?<![\d:.])\d{3,20}(?![\d:.-])/.exec(textOf(call?.output))?.[0] ?? "",
    );
    return of && id.length === earlierId.length && +id > +earlierId && +id - +earlierId < 100
      ? [event, { of, execution: "duplicate" }]
      : undefined;
  },
);

const SAME_WORDS = 0.6;

/** A model seldom words a message or a ticket the same way twice. */
export const rewordings = atEach(isEffect, (event, run): [Event, Repeat] | undefined => {
  if (
    event.status !== "ok" ||
    run.repeats.has(event) ||
    !kindsOf(event.name).some(({ id }) => ["send", "create", "deploy"].includes(id))
  )
    return undefined;
  const [fixed, words] = partsOf(event);
  const of = stepsBefore(run, event, words.size === 0 ? 0 : 30).findLast((earlier) => {
    if (earlier.name !== event.name || earlier.status !== "ok" || earlier.requestedBy === event.requestedBy)
      return false;
    const [otherFixed, others] = partsOf(earlier);
    const [mine, theirs] = [words, others].map((some) => new Set([...some].map((word) => word.toLowerCase())));
    const differing = [...words, ...others].filter(
      (word) => !(mine.has(word.toLowerCase()) && theirs.has(word.toLowerCase())),
    );
    const shared = count([...mine], (word) => theirs.has(word));
    return (
      fixed === otherFixed &&
      shared >= SAME_WORDS * Math.max(words.size, others.size) &&
      !differing.some((word) => /\d|^\p{Lu}/u.test(word))
    );
  });
  return of && [event, { of, execution: "duplicate" }];
});

/** The arguments that are not sentences, and the words of those that are. A name keeps its capital. */
function partsOf({ input }: Event): [string, Set<string>] {
  const leaves = leavesOf(input);
  const isWording = ({ value }: Leaf): boolean => typeof value === "string" && value.split(" ", 4).length > 3;
  const sentences = leaves.filter(isWording).flatMap(({ value }) => `${value}`.slice(0, 2000).split(/[.!?\n] ?/));
  const words = sentences.flatMap(
    (sentence) => (sentence.slice(0, 1).toLowerCase() + sentence.slice(1)).match(/[\p{L}\d]{4,40}|\d{1,3}/gu) ?? [],
  );
  return [JSON.stringify(leaves.filter((leaf) => !isWording(leaf) && typeof leaf.value !== "boolean")), new Set(words)];
}
