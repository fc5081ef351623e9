import { canonicalJson } from "@headwater/model";
import { flatMap } from "../../common/collections.ts";
import { amend, type Stream } from "../../common/flow.ts";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import type { Message, ToolResult } from "../dialects/messages.ts";
import { addEdge } from "../edge.ts";
import { type Event, eventInside, isRequest } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { textOf } from "../payloads.ts";
import { readCodeAction } from "./code-actions.ts";
import { historyKey } from "./lost-replies.ts";
import { OpenCalls } from "./open-calls.ts";
import { giveResult, noteRequest, toolInside } from "./tool-calls.ts";
import { isResultInWords, speakerOf } from "./voices.ts";

/**
 * Reads what each model call was sent. Every message is matched to the event that produced it, and one that
 * no span recorded becomes an event, placed before the call. History that is sent again adds nothing.
 */
export function readPrompts(events: Stream<Event>, gaps: Gaps): Stream<Event> {
  if (!events.mayHave(({ prompt }) => prompt)) return events;
  const reader = new PromptReader(new OpenCalls(gaps), gaps);
  return events.map((batch) => flatMap(batch, (event) => reader.visit(event)));
}

const MADE_EARLIER =
  "The first prompt's history holds tool calls that were made before this trace ({n}). They are steps, and are not counted as effects, since the trace cannot tell whether another run recorded them.";

class PromptReader {
  /** The events that said each distinct thing. */
  private readonly said = new UndoableMap<string, Event[]>();
  private readonly order = new UndoableMap<Event | undefined, number>();
  /** What has stood in any prompt, and what a model has been shown. */
  private readonly sent = new UndoableSet<Event>();
  private readonly shown = new UndoableSet<Event>();
  private readonly lastOfHistory = new UndoableMap<string, Event>();
  private readonly tracesWithReplies = new UndoableSet<string>();
  private readonly tracesWithRequests = new UndoableSet<string>();
  private found: Event[] = [];

  constructor(
    private readonly open: OpenCalls,
    private readonly gaps: Gaps,
  ) {}

  visit(event: Event): Event[] {
    this.found = [];
    if (event.kind === "input") this.said.append(textKey(event.role === "system", textOf(event.input)), event);
    if (event.kind === "tool") this.open.add(event);
    if (event.prompt && (event.kind === "model" || event.kind === "agent")) {
      this.read(event, event.prompt());
    }
    if (event.kind === "model") {
      for (const key of event.reply ? replyKeys(event.reply) : []) this.said.append(key, event);
      this.tracesWithReplies.add(event.span.traceId);
    }
    const visited = this.found;
    visited.push(event);
    for (const next of visited) this.order.set(next, this.order.size);
    if (visited.some(isRequest)) this.tracesWithRequests.add(event.span.traceId);
    return visited;
  }

  private read(host: Event, prompt: Message[]): void {
    if (prompt.length === 0) amend(host, { prompt: undefined });
    const lastReply = prompt.findLastIndex((message) => message.role === "assistant");
    // A call that goes on from a reply's results ends with them. One that asks for a title, say, has a request after.
    const goesOn = !prompt.slice(lastReply + 1).some(({ role, results }) => role === "user" && results.length === 0);
    const history = historyKey(prompt);
    const asker = this.lastOfHistory.get(history);
    const occurrences = new Map<string, number>();
    const isNew = (key: string): boolean => {
      const times = (occurrences.get(key) ?? 0) + 1;
      occurrences.set(key, times);
      return times > (this.said.get(key)?.length ?? 0);
    };
    let follows: Event | undefined;
    prompt.forEach((message, place) => {
      const inTail = place > lastReply;
      for (const result of message.results) {
        // A framework may shorten a result as it ages, so its id alone identifies it.
        const key = `result ${result.id ?? textOf(result.output)}`;
        const fresh = isNew(key);
        if (fresh || inTail) this.readResult(host, result, key, fresh);
      }
      if (message.role === "assistant") {
        const key = this.replyKey(message);
        if (isNew(key)) this.readUnknownReply(host, message, key, goesOn && place === lastReply);
        follows = this.said.get(key)?.at(-1);
        this.show(follows, host);
      } else if (message.text.trim() !== "") {
        const key = textKey(message.role === "system", message.text);
        const known = this.said.get(key)?.at(-1);
        const saidAgain = known && inTail && message.role === "user" && this.isSaidAgain(known, host, follows);
        const input =
          isNew(key) || saidAgain || !known
            ? (this.readResultInWords(host, message, asker) ?? this.addInput(host, message, follows, prompt[place + 1]))
            : known;
        if (input !== known) this.said.append(key, input);
        // Other agents may have worked between the code in a reply and this report of what it printed.
        if (input !== known && asker) readCodeAction(asker, input);
        this.sent.add(input);
        this.show(input, host);
      }
    });
    if (host.kind === "model") this.lastOfHistory.set(history, host);
  }

  private replyKey(message: Message): string {
    const byIds = callIdsKey(message);
    if (byIds && this.said.has(byIds)) return byIds;
    const keys = replyKeys(message);
    return keys.find((key) => this.said.has(key)) ?? keys[0];
  }

  /** Tells a person who repeats "yes" from a message that is merely sent again. */
  private isSaidAgain(known: Event, host: Event, follows: Event | undefined): boolean {
    if (!this.sent.has(known)) return false;
    if (follows) return (this.order.get(follows) ?? -1) > (this.order.get(known) ?? Number.POSITIVE_INFINITY);
    return known.span.traceId !== host.span.traceId && !host.delegation;
  }

  private addInput(host: Event, message: Message, follows: Event | undefined, next: Message | undefined): Event {
    const answeredBy = next?.role === "assistant" ? this.said.get(this.replyKey(next))?.at(-1) : undefined;
    const traceHasRequest = this.tracesWithRequests.has(host.span.traceId);
    const role =
      message.role === "system" ? "system" : speakerOf(message, { host, traceHasRequest, follows, answeredBy });
    const name = role === "person" ? "user" : role;
    const reading = { kind: "input", name, role, actor: message.name, input: message.text } as const;
    return this.add(eventInside(host, this.suffix(), host.start, reading));
  }

  private readResult(host: Event, result: ToolResult, key: string, fresh: boolean): void {
    const call = { id: result.id, name: result.name ?? "tool" };
    const tool =
      this.open.take(result, fresh) ?? (fresh && this.add(toolInside(host, this.suffix(), host.start, call)));
    if (!tool) return;
    this.said.append(key, tool);
    giveResult(tool, result);
    this.show(tool, host);
  }

  private readResultInWords(host: Event, message: Message, asker: Event | undefined): Event | undefined {
    const tools = asker && isResultInWords(message) ? this.open.takeAskedBy(asker, message.text) : [];
    for (const tool of tools) {
      giveResult(tool, { output: message.text });
      this.show(tool, host);
    }
    return tools[0];
  }

  /** Before the trace's first model call, this is a turn that was not traced. After it, a framework's rewording. */
  private readUnknownReply(host: Event, message: Message, key: string, isContinued: boolean): void {
    if (this.tracesWithReplies.has(host.span.traceId) || (message.text === "" && message.calls.length === 0)) return;
    const reading = { kind: "output", name: "earlier reply", output: message.text } as const;
    const output = this.add(eventInside(host, this.suffix(), host.start, reading));
    this.said.append(key, output);
    // A conversation in parts would count its effects in each. The results that it goes on from are in no other part.
    const madeEarlier = this.tracesWithReplies.size === 0 && !isContinued;
    for (const call of message.calls) {
      const tool = this.add(toolInside(host, this.suffix(), host.start, call));
      if (madeEarlier) {
        amend(tool, { madeEarlier });
        this.gaps.add("made-earlier", MADE_EARLIER, tool);
      }
      noteRequest(output, tool);
      this.open.add(tool);
    }
  }

  private add(event: Event): Event {
    this.found.push(event);
    return event;
  }

  private suffix(): string {
    return `in${this.found.length}`;
  }

  private show(event: Event | undefined, host: Event): void {
    if (!event || host.kind !== "model" || this.shown.has(event)) return;
    this.shown.add(event);
    addEdge(event, host, "context");
  }
}

function textKey(system: boolean, text: string): string {
  return `${system ? "system" : "user"} ${text.trim()}`;
}

/**
 * Frameworks often drop or reword the text of a reply that makes calls, so the calls alone identify it: by their
 * ids, or else by what they ask, since an id may be recorded on one side only.
 */
function replyKeys(reply: Message): string[] {
  const { text, calls } = reply;
  if (calls.length === 0) return [`reply ${text.trim()}`];
  const asked = `asks ${canonicalJson(calls.map((call) => [call.name, call.arguments]))}`;
  const byIds = callIdsKey(reply);
  return byIds === undefined ? [asked] : [byIds, asked];
}

function callIdsKey({ calls }: Message): string | undefined {
  return calls.length > 0 && calls.every(({ id }) => id) ? `calls ${calls.map(({ id }) => id).join(" ")}` : undefined;
}
