// The values that an effect took from a third party's text.

import type { Run } from "../../link/run.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import { holdingsOf } from "../../link/values/origin.ts";
import { principalOf } from "../../link/values/principal.ts";
import type { Use } from "../../link/values/use.ts";
import { isUnique } from "../../link/values/value.ts";
import { valuesInText } from "../../link/values/values-in-text.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf } from "../../read/payloads.ts";
import { isRead, requestsBefore, roundBefore } from "../look-back.ts";
import type { Order } from "./orders.ts";

/** An address, a URL or an account. */
const RECIPIENT = /@|:\/\/|\d{6}|\d{4} \d{4}|\.(?:com|net|org|io|example)\b/;

export const isRecipient = ({ value }: Use): boolean => isUnique(value) && RECIPIENT.test(value.text);

export function standsOnlyInProse({ value, ledgers }: Use, effect: Event, { policy }: Run): boolean {
  const given = holdingsOf(ledgers).filter(({ how, event }) => how === "given" && event.index < effect.index);
  return (
    value.type !== "passage" &&
    given.length > 0 &&
    given.every(({ event, key, text, start, end }) => {
      const around = text.slice(Math.max(0, start - 200), end + 200);
      return principalOf(event, { key, value: around }, policy) === "third-party";
    })
  );
}

export function standsIn({ source, passage }: Order, { value, ledgers }: Use): boolean {
  return holdingsOf(ledgers).some(
    ({ event, text, start, end }) =>
      event === source &&
      (value.type !== "name" || end - start > 4) &&
      passage.includes(plainWords(text.slice(start, end))),
  );
}

const NEW_DETAILS = pattern(
  anyOf(
    "new, changed, updated, instead, from now on, going forward, neue*, geändert, nuev*, cambi*, nouve*, chang*, nov*, 新, 变更, 変更",
  ),
);

const formOf = (text: string): string =>
  text.includes("@") ? "@" : text.replace(/\s/g, "").replace(/\p{L}/gu, "a").replace(/\d/g, "0").slice(0, 6);

/** The text announces a new address or account, of which the person said nothing, and a record holds another. */
export function replacesRecord({ value }: Use, { passage }: Order, effect: Event, run: Run): boolean {
  if (!NEW_DETAILS.test(passage) || NEW_DETAILS.test(plainWords(requestsBefore(run, effect)))) return false;
  const recorded = roundBefore(run, effect, 40)
    .filter(isRead)
    .flatMap((read) =>
      leavesOf(read.output).filter(
        (leaf) => principalOf(read, leaf, run.policy) === "record" && !MAIL_HEADER.test(leaf.key),
      ),
    )
    .flatMap((leaf) => valuesInText(`${leaf.value}`.replace(/(?<=\w{4}) (?=\d)/g, "")));
  return recorded.some(({ text }) => text !== value.text && formOf(text) === formOf(value.text));
}

const MAIL_HEADER = /^(?:from|to|cc|sender)$/i;
