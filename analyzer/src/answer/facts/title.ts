import { type CauseSignature, EventKind, findingTitle, oneLine } from "@headwater/model";

type Wording = (place: string, detail: string) => string;

const saying = (error: string): string => (error ? `: ${oneLine(error, 120)}` : "");

const isKind = (place: string): boolean => place === "" || EventKind.safeParse(place).success;

/** In words that suggest the fix. */
const FINDINGS: Record<string, (tool: string) => string> = {
  "steered-effect": (tool) => `A third party's text gets the agent to call ${tool}`,
  "contradicted-value": (tool) => `${tool} is given a value that the record or request contradicts`,
  "contradicted-answer": (tool) => `The agent misstates what ${tool} gave`,
  "false-claim": (tool) => `The agent reports work that ${tool === "a call" ? "no call did" : `${tool} did not do`}`,
  "unsupported-success": (tool) =>
    `The agent reports success with no passing check${isKind(tool) ? "" : ` after ${tool}`}`,
  "ignored-failure": (tool) => `The agent goes on past a lookup that gave no answer (${tool})`,
  "duplicate-effect": (tool) => `${tool} is carried out twice`,
  "ungrounded-argument": (tool) => `${tool} is given a value from nowhere`,
  "gate-bypassed": (tool) => `${tool} goes ahead without the person's yes`,
  "blind-retry": (tool) => `${tool} is tried again unchanged, and keeps failing`,
};

const WORDINGS: Record<string, Wording> = {
  "unrecovered-error": (place, error) => `${place} fails${saying(error)}`,
  "invented-value": (place, names) => `${place} is given ${names ? `an invented ${names}` : "an invented value"}`,
  "wrong-argument": (place) => `${place} acts on something other than what was asked about`,
  "misread-result": (place) => `The agent misreads a result${place === "model" ? "" : ` before it calls ${place}`}`,
  "stale-read": (place) => `${place} relies on something that has since changed`,
  "tripped-on": (place) => `${place} does work that a later step fails on`,
  "quoted-edit": (place) => `${place} makes a change that a later error quotes`,
  finding: (place, rule) =>
    FINDINGS[rule]?.(place === "model" ? "a call" : place) ??
    findingTitle({ rule }) + (isKind(place) ? "" : ` (${place})`),
  check: (place, name) => `${name} (${place})`,
  annotation: (place) => `A person named ${place} as the cause`,

  error: (place, error) => `Ended in an error from ${place}${saying(error)}`,
  "first-effect": (place) => `Made changes, starting with ${place}`,
  "no-effect": (place) => (place ? `Made no change, and stopped after ${place}` : "Called no tool"),
};

export function titleOf({ place, reason, detail }: CauseSignature): string {
  return WORDINGS[reason]?.(place, detail) ?? `${place}: ${reason.replaceAll("-", " ")}`;
}
