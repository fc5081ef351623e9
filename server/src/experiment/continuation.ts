// Goes on from a decision. Recorded results answer the calls, and no tool is run.
import { essentialArguments, freshId, includes, type Version } from "@headwater/analyzer";
import type { ChatMessage, ChatReply, RecordedResult } from "@headwater/model";
import type { Asked, Asker } from "./asker.ts";

export class Continuation {
  /** What the model is sent next. */
  messages: ChatMessage[];
  readonly #unused: RecordedResult[];
  readonly #ids: Set<string | undefined>;

  constructor(
    private readonly asker: Asker,
    private readonly version: Version,
  ) {
    this.messages = version.request.messages;
    this.#unused = [...version.results];
    this.#ids = new Set(this.messages.map(({ callId }) => callId));
  }

  ask(): Promise<Asked> {
    const { messages } = this;
    const { request, model } = this.version;
    // A tool that had to be called at the first step would be called for ever.
    const settings = messages === request.messages ? request.settings : { ...request.settings, toolChoice: undefined };
    return this.asker.ask({ ...request, settings, messages }, model);
  }

  /** Adds the reply and the results of its calls, or else gives the name of a call that has none. */
  answer(reply: ChatReply): string | undefined {
    const calls = reply.calls.map((call) => ({ ...call, id: freshId(undefined, this.#ids) }));
    const answers: ChatMessage[] = [];
    for (const { id, name, arguments: given = {} } of calls) {
      const at = this.#unused.findIndex(
        ({ call, with: recorded }) =>
          call === name &&
          (recorded === undefined ||
            (includes(given, recorded) && includes(recorded, essentialArguments(given) ?? recorded))),
      );
      if (at < 0) return name;
      const [{ output, failed }] = this.#unused.splice(at, 1);
      answers.push({ role: "tool", callId: id, content: output, failed });
    }
    this.messages = [...this.messages, { role: "assistant", content: reply.text, calls }, ...answers];
    return undefined;
  }
}
