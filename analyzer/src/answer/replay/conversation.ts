// The messages that a model call was sent, in a form that both protocols accept, each with the step that it came from.
import { append, type ChatCall, type ChatMessage, COMPACTION, sameJson } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import { sawHistory } from "../../read/conversation/unsent-prompts.ts";
import type { Message, ToolCall, ToolResult } from "../../read/dialects/messages.ts";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

export interface Conversation {
  messages: ChatMessage[];
  /** By the message's place. */
  events: (Event | undefined)[];
  /** The prompt itself was not recorded, or not all of it, and was put together from earlier steps. */
  isRebuilt: boolean;
  /** How many calls in it have no recorded result. */
  unanswered: number;
}

/** A message, with the steps behind it and behind each of its results. */
interface Turn extends Message {
  event?: Event;
  results: (ToolResult & { event?: Event })[];
}

/** Neither protocol takes an empty message. */
export const NO_CONTENT = "(no content)";

export function conversationOf(run: Run, call: Event): Conversation {
  const earlier = run.events.slice(0, call.index);
  if (!call.prompt) return { ...paired(sawHistory(call) ? transcriptBefore(call, earlier) : []), isRebuilt: true };
  const sent = call.prompt();
  const whole = withKeptHistory(sent, earlier);
  return { ...paired(withEvents(whole, earlier)), isRebuilt: whole.length > sent.length };
}

/** Where the provider keeps the history, as Responses can, a prompt opens with the results of the call before it. */
function withKeptHistory(sent: Message[], earlier: Event[]): Message[] {
  const isSystem = ({ role }: Message): boolean => role === "system";
  let prompt = sent;
  for (let at = earlier.length - 1; at >= 0; at--) {
    const answered = prompt.find((message) => !isSystem(message))?.results[0]?.id;
    if (answered === undefined) break;
    const { prompt: before, reply } = earlier[at];
    if (earlier[at].kind !== "model" || !before || !reply?.calls.some(({ id }) => id === answered)) continue;
    const history = [...before(), reply];
    const system = (prompt.some(isSystem) ? prompt : history).filter(isSystem);
    prompt = [...system, ...[...history, ...prompt].filter((message) => !isSystem(message))];
  }
  return prompt;
}

/** From the end, since ids and words repeat, and a prompt holds the latest. */
function withEvents(prompt: Message[], earlier: Event[]): Turn[] {
  const holders = new Map<string, Event[]>();
  const add = (key: string, event: Event): void => append(holders, key, event);
  for (const event of earlier) {
    if (event.kind === "input") add(`text ${textOf(event.input).trim()}`, event);
    else if (event.kind === "model" || event.kind === "output") add(replyKey(event.reply, event), event);
    else if (event.step !== undefined) {
      if (event.callId) add(`id ${event.callId}`, event);
      add(`text ${textOf(event.output).trim()}`, event);
    }
  }
  const take = (key: string): Event | undefined => holders.get(key)?.pop();
  const turnOf = (message: Message): Turn => ({
    ...message,
    event: message.role === "assistant" ? take(replyKey(message)) : take(`text ${message.text.trim() || NO_CONTENT}`),
    results: message.results
      .toReversed()
      .map((result) => ({ ...result, event: take(`id ${result.id}`) ?? take(`text ${textOf(result.output).trim()}`) }))
      .reverse(),
  });
  return prompt.toReversed().map(turnOf).reverse();
}

function replyKey(reply: Message | undefined, event?: Event): string {
  if (reply?.calls.length) return `calls ${reply.calls.map(({ name }) => name)}`;
  return `reply ${(reply?.text ?? textOf(event?.output)).trim()}`;
}

/** In a transcript, a call saw what its thread had said since the history was last summarized. */
function transcriptBefore(call: Event, earlier: Event[]): Turn[] {
  const own = earlier.filter(({ parent }) => parent === call.parent);
  const summary = own.findLastIndex(({ tags }) => tags?.includes(COMPACTION));
  return own
    .filter(({ role }, at) => at >= summary || role === "system")
    .flatMap((event): Turn | [] => {
      const turn = { text: "", calls: [], results: [], event };
      const { kind, role, actor, name, callId: id, input, output, error, reply, status } = event;
      if (kind === "input") return { ...turn, role: role === "system" ? "system" : "user", text: textOf(input) };
      if (kind === "model" || kind === "output") {
        const text = reply?.text ?? textOf(output);
        const calls = reply?.calls ?? [];
        const isAnothers = actor !== undefined && actor !== call.actor && calls.length === 0;
        return isAnothers
          ? { ...turn, role: "user", text: `${actor}: ${text}` }
          : { ...turn, role: "assistant", text, calls };
      }
      if (event.step === undefined || status === "unknown") return [];
      const result = { id, name, output: output ?? error ?? null, failed: status === "error", event };
      return { ...turn, role: "tool", results: [result] };
    });
}

/** Gives each call an id of its own and exactly one result, which follows it at once. */
function paired(turns: Turn[]): Omit<Conversation, "isRebuilt"> {
  type Entry = { message: ChatMessage; event?: Event };
  const entries: Entry[] = [];
  const open: { call: ToolCall; asker: ToolCall[]; entry: Entry }[] = [];
  const used = new Set<string>();
  const ask = (given: ToolCall[], text: string, event?: Event): void => {
    const calls = given.map(
      (call): ChatCall => ({ id: freshId(call.id, used), name: call.name, arguments: call.arguments ?? {} }),
    );
    entries.push({
      message: { role: "assistant", content: text || undefined, calls: calls.length > 0 ? calls : undefined },
      event,
    });
    for (const [at, call] of given.entries()) {
      const entry: Entry = { message: { role: "tool", callId: calls[at].id, content: "(no result was recorded)" } };
      entries.push(entry);
      open.push({ call, asker: given, entry });
    }
  };
  // A Responses call has two ids, and a trace may hold one on the call and the other on its result.
  const placeOf = ({ id, event, name = event?.name }: Turn["results"][number]): number => {
    const tests = [
      (call: ToolCall) => id !== undefined && call.id === id,
      (call: ToolCall) => call.name === name && sameJson(call.arguments, event?.input),
    ];
    const latest = open.findIndex(
      ({ call, asker }) => asker === open.at(-1)?.asker && (name ?? call.name) === call.name,
    );
    return tests.map((test) => open.findLastIndex(({ call }) => test(call))).find((at) => at >= 0) ?? latest;
  };
  for (const { role, text, calls, results, event } of turns) {
    if (role === "assistant" && (text.trim() || calls.length > 0)) ask(calls, text.trim() && text, event);
    for (const result of results) {
      const content = textOf(result.output).trim() ? textOf(result.output) : NO_CONTENT;
      // Both protocols refuse a result whose call is not in the prompt.
      const { id, event: step } = result;
      if (placeOf(result) < 0 && step?.kind === "tool") ask([{ id, name: step.name, arguments: step.input }], "");
      const at = placeOf(result);
      const entry: Entry = at < 0 ? { message: { role: "user" } } : open.splice(at, 1)[0].entry;
      if (at < 0) entries.push(entry);
      else if (result.failed) entry.message.failed = true;
      entry.message.content = content;
      entry.event = step;
    }
    if (role !== "assistant" && text.trim())
      entries.push({ message: { role: role === "system" ? role : "user", content: text }, event });
  }
  return {
    messages: entries.map(({ message }) => message),
    events: entries.map(({ event }) => event),
    unanswered: open.length,
  };
}

/** Recorded ids may be missing, may repeat, or may have characters that another provider refuses. */
export function freshId(recorded: string | undefined, used: Set<string | undefined>): string {
  let id = recorded !== undefined && /^[\w-]{1,40}$/.test(recorded) ? recorded : undefined;
  for (let count = used.size + 1; id === undefined || used.has(id); count++) id = `call_${count}`;
  used.add(id);
  return id;
}
