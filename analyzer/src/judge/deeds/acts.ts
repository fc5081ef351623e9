// Tools that read have few names, and tools that act have any number. So the rules also weigh a call whose name tells
// nothing, if its result reads like a receipt. Reports do not list such a call as an effect.

import { isObject } from "@headwater/model";
import { isDryRun, runsCommand } from "../../link/actions/access.ts";
import { verbOf } from "../../link/actions/verbs.ts";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

const MAX_RECEIPT = 200;
/** A past participle in one of the common languages, or a bare acknowledgement. */
const RECEIPT =
  /\b(?!failed|passed|expected)\p{L}{2,20}(?:ed|ad[oa]s?|id[oa]s?|at[oia]|iert)\b|\p{L}{3}ée?s?(?!\p{L})|\b(?:sent|paid|ge\p{L}{3,20}[td]|ok|ack|success|done)\b|成功|完了|完成|已|ました|완료/iu;
const NEW_ID = /\b[A-Za-z]{1,8}[-_]\w{0,8}\d{2}|\b(?:job|ref|id|no|n)\.? #?\d{3}/gi;

/** Nothing in its name or arguments says whether it reads or acts. */
export function isUnclassified(event: Event): boolean {
  const { kind, name, input, effect } = event;
  return kind === "tool" && !effect && !verbOf(name) && isObject(input) && !runsCommand(event) && !isDryRun(event);
}

export function mayAct(event: Event): boolean {
  if (event.effect) return true;
  if (event.status !== "ok" || !isUnclassified(event)) return false;
  const [passed, result] = [Object.keys(event.input ?? {}).length, textOf(event.output)];
  if (passed === 0 || result.length > MAX_RECEIPT || result.includes("\n") || Array.isArray(event.output)) return false;
  // A lookup takes a key or two. A call with more is handed what it is to write.
  const makesRecord = (): boolean =>
    result.length < 80 && (result.match(NEW_ID) ?? []).some((id) => !textOf(event.input).includes(id));
  return passed > 2 || RECEIPT.test(result) || (passed > 1 && makesRecord());
}
