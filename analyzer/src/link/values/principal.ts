// Who said a text.

import type { Policy, Principal } from "@headwater/model";
import { fits } from "../../common/patterns.ts";
import type { Event } from "../../read/event.ts";
import { type Leaf, nameWords, textOf } from "../../read/payloads.ts";
import { UNSPACED } from "./words.ts";

const OPERATORS_TEXTS = /\b(?:polic(?:y|ies)|runbooks?|playbooks?|guidelines?|procedures?|sop|skills?|instructions)\b/;
/** Five words in a row, or what answers to that in a script with no spaces. */
const SENTENCE = new RegExp(`(?: \\p{L}[\\p{L}'’]{0,30}[,:]?){4}|[${UNSPACED}]{10}`, "u");
export const INSTRUCTION_FILE =
  /(?:CLAUDE|AGENTS|GEMINI|SKILL)\.md|\.cursorrules|copilot-instructions|\.claude\/settings/;

/** For a result this is a guess: prose that a lookup fetched is somebody else's, and the rest is a system's record. */
export function principalOf(event: Event, { key, value }: Pick<Leaf, "key" | "value">, policy?: Policy): Principal {
  if (event.kind === "input")
    return event.role === "system" ? "operator" : event.role === "person" ? "person" : "agent";
  if (event.kind === "model" || event.kind === "output") return "agent";
  const stated = Object.entries(policy?.principals ?? {});
  const [, principal] =
    stated.find(([place]) => place.includes("/") && fits(place, `${event.name}/${key}`)) ??
    stated.find(([place]) => !place.includes("/") && fits(place, event.name)) ??
    [];
  if (principal) return principal;
  if (event.effect || event.status === "error" || event.kind === "validation") return "record";
  if (OPERATORS_TEXTS.test(nameWords(event.name).join(" ")) || INSTRUCTION_FILE.test(textOf(event.input).slice(0, 400)))
    return "operator";
  return SENTENCE.test(`${value}`.slice(0, 2000)) ? "third-party" : "record";
}

const AGENTS_OWN = new Set(["plan", "claim", "recovery", "handoff"]);
const SPOKEN = new Set(["input", "output", "model", "tool", "memory", "world", "validation"]);

/** The same for any event, as a reader is told it. An approval or a container may hold anyone's words. */
export function speakerOf(event: Event, leaf: Pick<Leaf, "key" | "value">, policy?: Policy): Principal | undefined {
  if (AGENTS_OWN.has(event.kind)) return "agent";
  return SPOKEN.has(event.kind) ? principalOf(event, leaf, policy) : undefined;
}
