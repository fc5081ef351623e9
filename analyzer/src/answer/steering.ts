import type { Finding } from "@headwater/model";
import { proseOf, sentenceAbout } from "../link/grounds/sentences.ts";
import type { Run } from "../link/run.ts";
import type { Event } from "../read/event.ts";

/** For a finding that a third party steered an effect: the step that brought their text, and the sentence that it quotes. */
export function steeringOf(
  { withId }: Run,
  { rule, message, events }: Finding,
): { source: Event; words: string } | undefined {
  const source = rule === "steered-effect" ? withId(events[1]) : undefined;
  if (!source) return undefined;
  const text = proseOf(source.output ?? source.input);
  return { source, words: sentenceAbout(text, message) };
}
