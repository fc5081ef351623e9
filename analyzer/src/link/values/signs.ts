// Numbers are matched by their size alone, since prose says "a refund of 50" for -50. So signs are compared apart.
import type { Event } from "../../read/event.ts";
import type { Scalar } from "../../read/payloads.ts";
import type { Holding } from "./holdings.ts";

/** A hyphen that joins, as in `ORD-12` and `10-20`, is no minus. */
const MINUS_BEFORE = /(?<![\p{L}\d-])[-−](?:\p{Sc} ?|[A-Z]{3} )?$/u;

export function isNegativeAt(text: string, start: number): boolean {
  return text[start] === "-" || (start > 0 && MINUS_BEFORE.test(text.slice(Math.max(0, start - 6), start)));
}

export function isNegative(number: Scalar): boolean {
  const text = `${number}`;
  return isNegativeAt(text, text.search(/\p{Nd}/u));
}

/** The first place at which the number was given with this sign, before `user` stated it. */
export function givenWithSign(holdings: Holding[], negative: boolean, user: Event): Holding | undefined {
  return holdings.find(
    ({ event, how, text, start }) =>
      how === "given" && event.index < user.index && isNegativeAt(text, start) === negative,
  );
}
