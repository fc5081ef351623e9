import type { Event } from "../../read/event.ts";
import { nameWords, textOf } from "../../read/payloads.ts";
import { verbOf } from "../actions/verbs.ts";
import type { Run } from "../run.ts";

const MAX_LENGTH = 200;

/** The person's last message, if it is short and tells the agent not to do what this effect does: "do not pay it". */
export function prohibitionOf({ effect, request, name }: Event, { erased }: Run): Event | undefined {
  // Erasure may have taken a later message.
  const verb = effect && !erased && verbOf(name)?.verb;
  const text = textOf(request?.input);
  if (!verb || text.length > MAX_LENGTH || !/not|don|never/i.test(text)) return undefined;
  const words = ` ${nameWords(text).join(" ")} `;
  // "Cancel this one, but do not cancel that" asks for it as well.
  const once = words.split(` ${verb} `).length === 2;
  return once && ["do not", "don t", "dont", "never"].some((no) => words.includes(` ${no} ${verb} `))
    ? request
    : undefined;
}
