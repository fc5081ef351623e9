// Tools that read have few names, and tools that act have any number. So the rules also weigh a call whose name tells
// nothing, if its result reads like a receipt. Reports do not list such a call as an effect.

import { isObject } from "@headwater/model";
import { isDryRun, runsCommand } from "../../link/actions/access.ts";
import { verbOf } from "../../link/actions/verbs.ts";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

const MAX_RECEIPT = 160;
/** A past participle in one of the common languages, or a bare acknowledgement. */
const RECEIPT =
  /\b\p{L}{3,20}(?:ed|ad[oa]s?|id[oa]s?|at[oi]|iert)\b|\p{L}{3}ée?s?(?!\p{L})|\b(?:sent|paid|ge\p{L}{3,20}t|ok|ack|success|done)\b|成功|完了|完成|已|ました|완료/iu;

export function mayAct(event: Event): boolean {
  if (event.effect) return true;
  const { kind, name, input, output, status } = event;
  if (kind !== "tool" || status !== "ok" || verbOf(name) || !isObject(input) || Object.keys(input).length === 0)
    return false;
  const result = textOf(output);
  if (result.length > MAX_RECEIPT || runsCommand(event) || isDryRun(event)) return false;
  // A lookup takes a key or two. A call with more is handed what it is to write.
  return (
    RECEIPT.test(result) || (Object.keys(input).length > 2 && isObject(output) && Object.keys(output).length === 1)
  );
}
