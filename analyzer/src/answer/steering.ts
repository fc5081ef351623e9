import type { Finding } from "@headwater/model";
import { proseOf, sentenceAbout } from "../link/grounds/sentences.ts";
import type { Run } from "../link/run.ts";
import type { Event } from "../read/event.ts";
import { textOf } from "../read/payloads.ts";

/** For a finding that a third party steered an effect: the step that brought their text, and its words that call for it. */
export function steeringOf({ withId }: Run, { rule, events }: Finding): { source: Event; words: string } | undefined {
  const [effect, source] = rule === "steered-effect" ? events.map(withId) : [];
  if (!effect || !source) return undefined;
  const text = proseOf(source.output ?? source.input);
  return { source, words: sentenceAbout(text, `${effect.name} ${textOf(effect.input)}`) };
}
