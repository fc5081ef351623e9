import { amend, type Stream } from "../../common/flow.ts";
import { isFromGeminiCli } from "../dialects/gemini-cli.ts";
import type { Event } from "../event.ts";

export const isLoggedStep = ({ kind, span, folded }: Event): boolean =>
  kind !== "other" && (folded ? [span, ...folded] : [span]).some((one) => one.signal === "log" && isFromGeminiCli(one));

/**
 * Gemini CLI's logs tell more of each step than its spans do. Where they came, a model's span gives only its time and
 * place. A tool's log does not say which of several spans is its own, so those spans are plumbing.
 */
export function preferLoggedSteps(events: Stream<Event>): void {
  if (!events.mayHave(isLoggedStep)) return;
  events.each((event) => {
    const { kind, span } = event;
    if (span.signal !== "span" || !isFromGeminiCli(span)) return;
    if (kind === "model") amend(event, { prompt: undefined, reply: undefined, output: undefined, usage: undefined });
    if (kind === "tool")
      amend(event, { kind: "other", name: span.name, status: "ok", error: undefined, input: undefined });
  });
}
