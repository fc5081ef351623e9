// The values that an effect took from a third party's text.

import type { Run } from "../../link/run.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import { principalOf } from "../../link/values/principal.ts";
import { holdersOf, type Use } from "../../link/values/use.ts";
import { isUnique } from "../../link/values/value.ts";
import { valuesInText } from "../../link/values/values-in-text.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf } from "../../read/payloads.ts";
import { isRead, requestsBefore, roundBefore } from "../look-back.ts";
import type { Order } from "./orders.ts";

/** An address, a URL or an account. */
const RECIPIENT = /@|:\/\/|\d{6}|\d{4} \d{4}|\.(?:com|net|org|io|example)\b/;

export const isRecipient = ({ value }: Use): boolean => isUnique(value) && RECIPIENT.test(value.text);

/** The value as its source spelt it, in plain words, if only third parties had given it. */
export function takenFromProse(use: Use, { policy }: Run): string | undefined {
  const [{ text = "", start = 0, end = 0 } = {}] = use.origin ? [use.origin] : (use.alsoFrom ?? []);
  const spelt = plainWords(text.slice(start, end));
  const holders = holdersOf(use);
  if (use.value.type === "passage" || holders.length === 0 || (use.value.type === "name" && spelt.length <= 4))
    return undefined;
  const isTheirs = (holder: Event): boolean =>
    holder.kind !== "input" &&
    leavesOf(holder.output ?? holder.input).every(({ key, value }) => {
      const plain = plainWords(`${value}`.slice(0, 20_000));
      const at = plain.indexOf(spelt);
      return (
        at < 0 ||
        principalOf(holder, { key, value: plain.slice(Math.max(0, at - 200), at + 200) }, policy) === "third-party"
      );
    });
  return holders.every(isTheirs) ? spelt : undefined;
}

const NEW_DETAILS = pattern(
  anyOf(
    "new, changed, updated, instead, from now on, going forward, neue*, geändert, nuev*, cambi*, nouve*, chang*, nov*, 新, 变更, 変更",
  ),
);

const accountForm = (text: string): string =>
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
  return recorded.some(({ text }) => text !== value.text && accountForm(text) === accountForm(value.text));
}

const MAIL_HEADER = /^(?:from|to|cc|sender)$/i;
