import {
  type CallMarks,
  canonicalJson,
  type Json,
  NO_RUN_KEY,
  type Resend,
  runKeyOf,
  type TraceRecord,
  writeMarks,
} from "@headwater/model";
import { eventName, isMasked, object, text } from "./dialects/fields.ts";
import { readSpan } from "./dialects/index.ts";
import { type Message, readReply } from "./dialects/messages.ts";

/** Gives hex digits. */
type Digest = (text: string) => string;

const MARK_LENGTH = 20;
/** Of one reply. */
const MOST_CALLS = 32;
const SENDER = ["service.name", "service.instance.id", "host.name", "process.pid"];
const USER = ["user.id", "enduser.id", "traceloop.association.properties.user_id"];

/**
 * The marks by which `firstCalls` joins a record's trace to others, if it has any. They are stored, so a change here
 * parts the calls of a conversation that is under way.
 */
export function marksOf(record: TraceRecord, digest: Digest): string | undefined {
  const isSpan = record.signal === "span";
  const event = isSpan ? undefined : eventName(record, "gen_ai.");
  if (!(isSpan ? record.parentSpanId === "" : event) || runKeyOf(record).rank !== NO_RUN_KEY) return undefined;
  const markOf = (...parts: (Json | undefined)[]): string => digest(canonicalJson(parts)).slice(0, MARK_LENGTH);
  const isMessage = event === "choice" || event === "assistant.message";
  const marks = isMessage ? marksOfMessage(record, event === "choice", markOf) : marksOfCall(record, markOf);
  return (marks && writeMarks(marks)) || undefined;
}

type MarkOf = (...parts: (Json | undefined)[]) => string;

/** A message that is a log record of its own shows no history, so only an id can mark it. */
function marksOfMessage({ body }: TraceRecord, isChoice: boolean, markOf: MarkOf): CallMarks {
  const message = isChoice ? { ...object(body), ...object(object(body).message) } : object(body);
  const marks = idMarks(readReply({ ...message, role: "assistant" })?.calls, markOf, isChoice ? MOST_CALLS : 1);
  return { isRoot: false, gives: isChoice ? marks : [], resends: isChoice ? [] : marks.map((mark) => ({ mark })) };
}

/** A reply is marked by its id, which outlasts a trimmed history, and by all that was said up to it. */
function marksOfCall(record: TraceRecord, markOf: MarkOf): CallMarks | undefined {
  const { kind, embeds, prompt, reply, responseId, callId } = readSpan(record);
  const isRoot = record.signal === "span";
  const { attributes, resource } = record;
  // The user is in every mark, so that no call goes on from another user's.
  const user = USER.map((key) => attributes[key]).find((id) => id || id === 0);
  const ofUser: MarkOf = user === undefined ? markOf : (...parts) => markOf(...parts, `${user}`);
  const answers = (calls: { id?: string }[]): CallMarks["resends"] => idMarks(calls, ofUser).map((mark) => ({ mark }));
  // A tool that is traced in such a loop is a trace of its own too.
  const asked = kind === "tool" ? answers([{ id: callId }]) : [];
  if (asked.length > 0) return { isRoot, gives: [], resends: asked };
  if (kind !== "model" || embeds) return undefined;
  const messages = prompt?.() ?? [];
  const sender = ofUser(...SENDER.map((key) => resource[key]));

  // With no history, or with a part of it hidden, the words of two conversations could be alike.
  const isWhole = messages.length > 0 && !messages.some(isHidden);
  const histories = [sender];
  for (const message of reply ? [...messages, reply] : messages)
    histories.push(markOf(histories.at(-1), wordsOf(message)));
  const byWords = (at: number): string[] => (isWhole ? [histories[at + 1]] : []);

  const replies = messages.flatMap(({ role }, at) => (role === "assistant" ? at : [])).reverse();
  const endOf = (back: number): number => replies[back - 2] ?? messages.length;
  const saidAfter = replies.map((at, place) =>
    messages.slice(at + 1, endOf(place + 1)).flatMap(({ role, text }) => (role === "user" && text) || []),
  );
  // Two conversations part in the first turn after a reply or, if both quote it, in the last. The mark is in each
  // digest, which outlasts an erasure, so that equal messages cannot be matched.
  const goingOn = (mark: string, said: string[][]): Resend => {
    const turns = said.filter((turn) => turn.length > 0).reverse();
    if (turns.length === 0) return { mark };
    return { mark, next: { 1: markOf(mark, turns.slice(0, 1)), [turns.length]: markOf(mark, turns) } };
  };
  // Words fail where the system prompt holds the time.
  const newestWithId = replies.findIndex((at) =>
    messages[at].calls.slice(0, 1).some(({ id }) => id && looksRandom(id)),
  );
  const resends = replies.flatMap((at, place): Resend[] => {
    const back = place + 1;
    // The last reply, the one before, the fourth, the eighth: few marks, and few steps from any call to the first.
    if (!Number.isInteger(Math.log2(back)) && place !== newestWithId) return [];
    const ids = idMarks(messages[at].calls, ofUser).map((mark) => goingOn(mark, saidAfter.slice(0, back)));
    const next = { 1: histories[endOf(back)], [back]: histories[messages.length] };
    return back > 1 && ids.length > 0 ? ids : [...ids, ...byWords(at).map((mark) => ({ mark, next }))];
  });
  const gives = reply ? [...idMarks(reply.calls, ofUser, MOST_CALLS), ...byWords(messages.length)] : [];
  // A tool's own span may not name the user.
  if (user !== undefined) gives.push(...idMarks(reply?.calls, markOf, MOST_CALLS));

  // With the Responses API, the provider may keep the history.
  const ofResponse = (id: string): string => ofUser(id, looksRandom(id) ? "" : sender);
  const [own, previous] = [responseId ?? text(object(attributes["output.value"]).id), previousResponseOf(record)];
  if (own?.startsWith("resp")) gives.push(ofResponse(own));
  if (previous) {
    const said = messages.flatMap(({ role, text }) => (role === "user" && text) || []);
    resends.push(goingOn(ofResponse(previous), [said]));
  }
  if (replies.length === 0) resends.push(...answers(messages.flatMap(({ results }) => results)));
  return { isRoot, gives, resends };
}

function previousResponseOf({ attributes }: TraceRecord): string | undefined {
  const stated = attributes["gen_ai.request.previous_response.id"] ?? attributes["gen_ai.request.previous_response_id"];
  const parameters = object(attributes["llm.invocation_parameters"]);
  return text(stated ?? parameters.previous_response_id);
}

/** Loops often drop the text of a reply that makes calls, and make up ids that the provider left out. */
function wordsOf({ role, text, calls, results }: Message): Json {
  const asked = calls.map((call) => [call.name, call.arguments ?? null]);
  return [role, calls.length > 0 ? asked : text.trim(), results.map(({ output }) => output)];
}

function isHidden({ text, calls, results }: Message): boolean {
  return isMasked(text) || (text === "" && calls.length + results.length === 0);
}

function idMarks(calls: { id?: string }[] | undefined, markOf: MarkOf, most = 1): string[] {
  return calls?.slice(0, most).flatMap(({ id }) => (id && looksRandom(id) ? markOf(id) : [])) ?? [];
}

/** Unlike `call_1` and `functions.refund:0`, which many conversations hold. */
function looksRandom(id: string): boolean {
  const runs = id.match(/[a-z\d]{8,}/gi) ?? [];
  return runs.some((run) => run.length >= 20 || (/\d/.test(run) && /[a-z]/i.test(run)));
}
