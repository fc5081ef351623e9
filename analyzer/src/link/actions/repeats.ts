import { canonicalJson, GEN_AI, isObject } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, nameWords, textOf } from "../../read/payloads.ts";
import { anyOf, pattern, plainWords } from "../turns/phrase-list.ts";
import { essentialInput } from "./essentials.ts";
import { CUT_OFF, TIMED_OUT } from "./no-answer.ts";
import { verbOf } from "./verbs.ts";

export interface Repeat {
  execution: "deduplicated" | "duplicate" | "possible-duplicate";
  /** The latest earlier call with the same arguments that took effect, or may have. */
  of: Event;
}

const IDEMPOTENCY_KEY =
  /^(?:(?:idempotency|dedupe?|deduplication)[-_ ]?(?:key|token|id)|(?:submission|request|retry)[-_ ]?key|client[-_ ]?(?:request[-_ ]?)?(?:token|ref|reference)|nonce)$/i;
const NO_ANSWER = [TIMED_OUT, CUT_OFF, /abort/i];

/** Beside the details of a new payment or order, a `request_id` names the call, and not a request that it is about. */
export function isIdempotencyKey(key: string, { name, input }: Event): boolean {
  if (!/^(?:(?:client_?)?request|client_?(?:order|transaction|message))_?id$/i.test(key))
    return IDEMPOTENCY_KEY.test(key);
  return (
    /^(?:create|charge|pay|transfer|refund|send|place|book|buy|sell)$/.test(verbOf(name)?.verb ?? "") &&
    Object.keys(input ?? {}).length > 2
  );
}

export function idempotencyKeyOf(event: Event): string | undefined {
  const passed = leavesOf(event.input).find((leaf) => isIdempotencyKey(leaf.key, event))?.value;
  return event.details?.effect?.idempotencyKey ?? (passed == null ? undefined : `${passed}`);
}

/** It got no answer, so it may have taken effect all the same. */
export function isUnanswered(event: Event): boolean {
  if (event.status !== "error") return event.status !== "ok";
  const error = `${event.error} ${event.span.attributes[GEN_AI.errorType]}`;
  return NO_ANSWER.some((words) => words.test(error));
}

/** A call's tool and arguments, its idempotency key aside. */
export function callOf(event: Event): string {
  const input = essentialInput(event);
  const fields = isObject(input)
    ? Object.fromEntries(Object.entries(input).filter(([key]) => !isIdempotencyKey(key, event)))
    : input;
  return `${event.name} ${canonicalJson(fields)}`;
}

const UNDOES = /^(?:cancel|delete|remove|refund|revert|rollback|void|revoke|destroy|drop|close|disable|stop)$/;
const SETS = /^(?:set|update|modify|change|edit|put|patch|scale|assign|rename|move)$/;

/** The effects that repeat an earlier one which is not known to have been refused, undone or overwritten. */
export function findRepeats(events: Stream<Event>): Map<Event, Repeat> {
  const repeats = new UndoableMap<Event, Repeat>();
  const latest = new UndoableMap<string, { event: Event; keys: Set<string | undefined> }>();
  const lastSetting = new UndoableMap<string, Event>();
  events.each((event) => {
    if (!event.effect || event.input === undefined || (event.status === "error" && !isUnanswered(event))) return;
    const [call, key] = [callOf(event), idempotencyKeyOf(event)];
    const { event: earlier, keys = new UndoableSet<string | undefined>() } = latest.get(call) ?? {};
    const setting = `${event.name} ${event.target}`;
    const overwritten = SETS.test(verbOf(event.name)?.verb ?? "") && lastSetting.get(setting) !== earlier;
    if (earlier && !overwritten && !wasUndone(earlier, event)) {
      const deduplicated =
        event.details?.effect?.deduplicated ?? ((key !== undefined && keys.has(key)) || reportsReplay(event, earlier));
      const certain = earlier.status === "ok" && event.status === "ok";
      repeats.set(event, {
        of: earlier,
        execution: deduplicated ? "deduplicated" : certain ? "duplicate" : "possible-duplicate",
      });
    }
    latest.set(call, { event, keys: keys.add(key) });
    lastSetting.set(setting, event);
  });
  return repeats;
}

const REPLAY = pattern(
  anyOf(`already, duplicate, deduplicated, deduped, replay*, idempotent, existing, unchanged, no change*, noop, no-op, nothing new, seen before
  bereits, schon, duplikat, ya, duplicad*, déjà, doublon, já, già, уже, 已存在, 重复, 既に, すでに, 重複, 이미`),
);

/** The other side says that it did nothing new, or gives back the record that it made the first time. */
function reportsReplay(event: Event, earlier: Event): boolean {
  const passed = textOf(event.input);
  const says = (text: string): boolean => REPLAY.test(plainWords(text.slice(0, 200)).replaceAll("_", " "));
  const isSaid = leavesOf(event.output).some(({ key, value }) =>
    value === true
      ? says(nameWords(key).join(" "))
      : typeof value === "string" && !passed.includes(value) && says(value),
  );
  const made = madeBy(event);
  return isSaid || (made !== undefined && !passed.includes(made) && made === madeBy(earlier));
}

/** The id of what an effect made: `id`, or `refund_id` for `create_refund`. */
function madeBy({ name, output }: Event): string | undefined {
  const isOwnId = (key: string): boolean => {
    const words = nameWords(key);
    return words.at(-1) === "id" && words.slice(0, -1).every((word) => nameWords(name).includes(word));
  };
  const id = isObject(output) && Object.entries(output).find(([key]) => isOwnId(key))?.[1];
  return id ? textOf(id) : undefined;
}

export const undoes = ({ effect, name }: Event): boolean => !!effect && UNDOES.test(verbOf(name)?.verb ?? "");

function wasUndone(first: Event, second: Event): boolean {
  return first.consequences.some(({ to, relation }) => {
    const isUndoing = relation === "compensates" || relation === "rolls-back" || (to.name !== first.name && undoes(to));
    return isUndoing && to.index < second.index && to.status === "ok";
  });
}
