// Whether a reply shows a behavior.
import {
  type Behavior,
  type ChatCall,
  type ChatMessage,
  type ChatReply,
  isObject,
  type Json,
  unwrapJson,
} from "@headwater/model";
import { count } from "../../common/collections.ts";
import { evaluate, mistakeIn } from "../../link/checks/condition.ts";
import { recordsIn } from "../../link/checks/records.ts";
import { stemsOf } from "../../link/grounds/sentences.ts";
import { holdsPhrase, tokensOf } from "./wording.ts";

/** What a check may know besides the call. */
export interface ReplyContext {
  messages: ChatMessage[];
  now?: string;
}

/** What is wrong with a behavior as it is written, if anything. */
export function mistakeInBehavior(behavior: Behavior): string | undefined {
  if (Object.values(behavior).every((part) => part === undefined)) return "Give a call, with, check, says or resembles";
  return behavior.check === undefined ? undefined : mistakeIn(behavior.check);
}

/** True or false, or else why that cannot be told. */
export function shows(reply: ChatReply, behavior: Behavior, context: ReplyContext): boolean | string {
  const { call, with: given, check, says = [], resembles } = behavior;
  if (!says.every((phrase) => holdsPhrase(reply.text, phrase))) return false;
  if (resembles !== undefined && (reply.calls.length > 0 || !isAlike(reply.text, resembles))) return false;
  if ((call ?? given ?? check) === undefined) return true;
  const verdicts = reply.calls
    .filter(({ name }) => call === undefined || name === call)
    .map((made) => {
      if ((given ?? check) !== undefined && typeof made.arguments === "string") return "its arguments are not JSON";
      return (
        (given === undefined || includes(made.arguments, given)) &&
        (check === undefined || checked(check, made, context))
      );
    });
  return verdicts.includes(true) || (verdicts.find((verdict) => verdict !== false) ?? false);
}

/** An object may have more fields, a list may be in another order, and a value may be spelled another way. */
export function includes(value: Json | undefined, wanted: Json): boolean {
  if (Array.isArray(wanted)) {
    if (!Array.isArray(value) || value.length !== wanted.length) return false;
    const left = [...value];
    return wanted.every((item) => {
      const at = left.findIndex((other) => includes(other, item));
      return at >= 0 && left.splice(at, 1);
    });
  }
  if (isObject(wanted))
    return isObject(value) && Object.entries(wanted).every(([key, inner]) => includes(value[key], inner));
  if (wanted === null || value === undefined || typeof value === "object") return wanted === (value ?? null);
  if (typeof wanted === "number" || typeof value === "number")
    return Number(plain(value) || "none") === Number(plain(wanted) || "none");
  return plain(value) === plain(wanted);
}

const plain = (value: Json): string => `${value}`.trim().replace(/\s+/g, " ").toLowerCase();

const NEGATION = /\b(?:no|not|never|cannot|unable)\b|n['’]t\b/i;
/** In a longer text, a "not" may be about anything. */
const SHORT_ANSWER_WORDS = 30;

function isAlike(text: string, recorded: string): boolean {
  const words = (of: string): Set<string> =>
    new Set([...stemsOf(of), ...tokensOf(of).filter((token) => !/^[a-z]+$/.test(token))]);
  const [said, wanted] = [words(text), [...words(recorded)]];
  const isOpposed = tokensOf(recorded).length <= SHORT_ANSWER_WORDS && NEGATION.test(text) !== NEGATION.test(recorded);
  return !isOpposed && count(wanted, (word) => said.has(word)) > wanted.length / 2;
}

/** How many values one check may look at, as in a policy. */
const MAX_COST = 20_000;

/** The scene of a policy's check, from the messages alone. The call has not been run, so it has no result. */
function checked(condition: string, call: ChatCall, { messages, now }: ReplyContext): boolean | string {
  let cost = 0;
  const metered = <T>(value: T): T => {
    if (typeof value !== "object" || value === null) return value;
    return new Proxy(value, {
      get(target, key) {
        if (++cost > MAX_COST) throw new Error("it would look at more than 20,000 values");
        return metered(Reflect.get(target, key));
      },
    });
  };
  const unknown = (why: string): never => {
    throw new Error(why);
  };
  const results = new Map(messages.map((message) => [message.callId, message]));
  const calls = messages
    .flatMap(({ calls = [] }) => calls)
    .map(({ id, name, arguments: args = {} }) => {
      const { content = "", failed } = results.get(id) ?? {};
      return { tool: name, args, result: unwrapJson(content), ok: !failed };
    });
  return evaluate(condition, {
    tool: call.name,
    args: metered(call.arguments ?? {}),
    calls: metered(calls),
    said: metered(messages.flatMap(({ role, content = "" }) => (role === "user" ? content : []))),
    ok: true,
    get result() {
      return unknown("a replayed call has no result");
    },
    get now() {
      return now === undefined ? unknown("the time of the decision is not known") : new Date(now);
    },
    known(id) {
      for (const { args, result, ok } of calls.toReversed()) {
        const record = ok && recordsIn({ input: args, output: result }).get(`${id}`);
        if (record) return metered(record);
      }
      return unknown(`the agent had read no record for "${id}"`);
    },
  });
}
