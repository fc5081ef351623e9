// What a model call brought to the run on its own account.
import { oneLine } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

/** The specific values that nothing held before this step stated them. */
export function novelValues({ uses }: Run, event: Event): string[] {
  return uses[event.index]
    .filter(({ grounding, origin }) => grounding === "ungrounded" && !origin)
    .map(({ value }) => value.text);
}

/** The program that it wrote in its reply, if that was run. */
export function programOf(model: Event): Event | undefined {
  return model.reply?.calls.length ? undefined : model.consequences.find((edge) => edge.to.requestedBy === model)?.to;
}

const QUOTED_LENGTH = 80;
const MAX_TEXT = 20_000;

/** A message that quotes the request is a brief or a plan. It passes the task on, and does none of it. */
function restatesRequest({ request, output }: Event): boolean {
  const flat = (text: string): string => oneLine(text.slice(0, MAX_TEXT), MAX_TEXT);
  const opening = flat(textOf(request?.input)).slice(0, QUOTED_LENGTH);
  return opening.length >= QUOTED_LENGTH / 2 && flat(textOf(output)).includes(opening);
}

/** A reply that is a JSON object, perhaps under a heading, is an orchestrator's bookkeeping. */
const BOOKKEEPING = /^[^\n{]{0,40}\n?\s*\{\s*"/;

/** The model calls that spoke for themselves, rather than passing the task on or keeping track of it. */
export function speakersAmong(candidates: Event[]): Event[] {
  return candidates.filter(
    (event) =>
      event.kind === "model" && event.output && !restatesRequest(event) && !BOOKKEEPING.test(textOf(event.output)),
  );
}
