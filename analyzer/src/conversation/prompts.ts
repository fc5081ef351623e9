import { canonicalJson, type Role } from "@headwater/model";
import { append } from "../collections.ts";
import type { Message, ToolResult } from "../dialects/messages.ts";
import { type Event, eventInside } from "../events/event.ts";
import { textOf } from "../events/payloads.ts";
import { type Link, protocolLink } from "../graph/link.ts";
import { OpenCalls } from "./open-calls.ts";
import { toolInside } from "./tool-calls.ts";

/**
 * Reads what each model call was sent. Every message is matched to the event that produced it, and one that
 * no span recorded becomes an event, placed before the call. History that is sent again adds nothing.
 */
export function readPrompts(events: Event[], links: Link[]): Event[] {
  const reader = new PromptReader(links);
  return events.flatMap((event) => [...reader.visit(event), event]);
}

class PromptReader {
  /** The events that said each distinct thing. */
  private readonly said = new Map<string, Event[]>();
  /** For an input that a model has seen: the reply that it followed there. */
  private readonly cameAfter = new Map<Event, string>();
  private readonly shown = new Set<Event>();
  private readonly open = new OpenCalls();
  private readonly lastModel = new Map<Event | undefined, Event>();
  private readonly tracesWithReplies = new Set<string>();
  private found: Event[] = [];

  constructor(private readonly links: Link[]) {}

  visit(event: Event): Event[] {
    this.found = [];
    if (event.kind === "input") append(this.said, textKey(event.role === "system", textOf(event.input)), event);
    if (event.kind === "tool") this.open.add(event);
    if (event.prompt && (event.kind === "model" || event.kind === "agent")) this.read(event, event.prompt());
    if (event.kind === "model") {
      if (event.reply) append(this.said, replyKey(event.reply), event);
      this.lastModel.set(event.thread, event);
      this.tracesWithReplies.add(event.span.traceId);
    }
    return this.found;
  }

  private read(host: Event, prompt: Message[]): void {
    const lastReply = prompt.findLastIndex((message) => message.role === "assistant");
    const occurrences = new Map<string, number>();
    const isNew = (key: string): boolean => {
      occurrences.set(key, (occurrences.get(key) ?? 0) + 1);
      return (occurrences.get(key) ?? 0) > (this.said.get(key)?.length ?? 0);
    };
    let reply = "";
    prompt.forEach((message, place) => {
      const inTail = place > lastReply;
      for (const result of message.results) {
        const key = `result ${result.id} ${textOf(result.output)}`;
        const fresh = isNew(key);
        if (fresh || inTail) this.readResult(host, result, key, fresh);
      }
      if (message.role === "assistant") {
        reply = replyKey(message);
        if (isNew(reply)) this.readUnknownReply(host, message, reply);
        else if (place === lastReply) this.show(this.said.get(reply)?.at(-1), host);
      } else if (message.text.trim() !== "") {
        const key = textKey(message.role === "system", message.text);
        const known = this.said.get(key)?.at(-1);
        const saidAgain = known && inTail && message.role === "user" && this.isSaidAgain(known, host, reply);
        const input = isNew(key) || saidAgain || !known ? this.addInput(host, message, key) : known;
        if (!this.cameAfter.has(input)) this.cameAfter.set(input, reply);
        this.show(input, host);
      }
    });
  }

  /** Tells a person who repeats "yes" from a message that is merely sent again. */
  private isSaidAgain(known: Event, host: Event, reply: string): boolean {
    const before = this.cameAfter.get(known);
    if (before === undefined) return false;
    return reply === "" ? known.span.traceId !== host.span.traceId && !host.delegation : reply !== before;
  }

  private addInput(host: Event, message: Message, key: string): Event {
    const role = message.role === "system" ? "system" : this.speaker(host);
    const name = role === "person" ? "user" : role;
    return this.add(
      key,
      eventInside(host, this.suffix(), host.start, {
        kind: "input",
        name,
        role,
        actor: message.name,
        input: message.text,
      }),
    );
  }

  /** Frameworks speak in the user's voice too: to brief a sub-agent, or in the middle of a turn. */
  private speaker(host: Event): Role {
    const previous = this.lastModel.get(host.thread);
    const midTurn = previous?.span.traceId === host.span.traceId && previous.reply?.calls.length;
    return host.delegation || midTurn ? "agent" : "person";
  }

  private readResult(host: Event, result: ToolResult, key: string, fresh: boolean): void {
    let tool = this.open.take(result);
    if (tool) append(this.said, key, tool);
    else if (!fresh) return;
    else
      tool = this.add(key, toolInside(host, this.suffix(), host.start, { id: result.id, name: result.name ?? "tool" }));
    tool.output ??= result.output;
    if (tool.status === "unknown" || result.failed) tool.status = result.failed ? "error" : "ok";
    this.show(tool, host);
  }

  /** Before the trace's first model call, this is a turn that was not traced. After it, a framework's rewording. */
  private readUnknownReply(host: Event, message: Message, key: string): void {
    if (this.tracesWithReplies.has(host.span.traceId)) return;
    const output = eventInside(host, this.suffix(), host.start, {
      kind: "output",
      name: "earlier reply",
      output: message.text,
    });
    this.show(this.add(key, output), host);
    for (const call of message.calls) {
      const tool = toolInside(host, this.suffix(), host.start, call);
      tool.requestedBy = output;
      this.links.push(protocolLink(output, tool, "requested"));
      this.found.push(tool);
      this.open.add(tool);
    }
  }

  private add(key: string, event: Event): Event {
    append(this.said, key, event);
    this.found.push(event);
    return event;
  }

  private suffix(): string {
    return `in${this.found.length}`;
  }

  private show(event: Event | undefined, host: Event): void {
    if (!event || host.kind !== "model" || this.shown.has(event)) return;
    this.shown.add(event);
    this.links.push(protocolLink(event, host, "context"));
  }
}

function textKey(system: boolean, text: string): string {
  return `${system ? "system" : "user"} ${text.trim()}`;
}

/** Frameworks often drop or reword the text of a reply that makes calls, so the calls alone identify it. */
function replyKey({ text, calls }: Message): string {
  return `reply ${calls.length > 0 ? canonicalJson(calls.map((call) => call.id ?? [call.name, call.arguments])) : text.trim()}`;
}
