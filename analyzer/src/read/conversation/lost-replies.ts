import { amend, type Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import type { Message } from "../dialects/messages.ts";
import { type Event, markInferred } from "../event.ts";

/** A reply that was not captured, as often with streams, stands in the next prompt that goes on from the same one. */
export function recoverReplies(events: Stream<Event>): void {
  const waiting = new UndoableMap<string, { model: Event; length: number; last: string }>();
  events.each((event) => {
    if (event.kind !== "model" || !event.prompt) return;
    const isLost = !event.reply && event.status !== "error";
    if (!isLost && waiting.size === 0) return;
    const prompt = event.prompt();
    const history = historyKey(prompt);
    const earlier = waiting.get(history);
    waiting.delete(history);
    if (earlier && prompt[earlier.length]?.role === "assistant" && prompt[earlier.length - 1].text === earlier.last) {
      const reply = prompt[earlier.length];
      amend(earlier.model, { reply, output: earlier.model.output ?? reply.text });
      markInferred(earlier.model, "reply");
    }
    const last = prompt.at(-1)?.text;
    if (isLost && last !== undefined) waiting.set(history, { model: event, length: prompt.length, last });
  });
}

/** Prompts that open alike belong to one history. Only a system prompt's start counts, as it may end with the time. */
export function historyKey(prompt: Message[]): string {
  const first = (role: Message["role"]): string => prompt.find((message) => message.role === role)?.text ?? "";
  return `${first("system").slice(0, 200)}\n${first("user")}`;
}
