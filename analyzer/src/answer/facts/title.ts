import type { CauseSignature } from "@headwater/model";

type Wording = (place: string, detail: string) => string;

const saying = (error: string): string => (error ? `: ${error}` : "");

const WORDINGS: Record<string, Wording> = {
  "unrecovered-error": (place, error) => `${place} fails, unrecovered${saying(error)}`,
  "invented-value": (place, names) => `${place} is given ${names ? `an invented ${names}` : "an invented value"}`,
  "wrong-argument": (place) => `${place} acts on something other than what was asked about`,
  "misread-result": (place) => `The agent misreads a result${place === "model" ? "" : ` before it calls ${place}`}`,
  "stale-read": (place) => `${place} relies on something that has since changed`,
  "tripped-on": (place) => `${place} does work that a later step fails on`,
  "quoted-edit": (place) => `${place} makes a change that a later error quotes`,
  annotation: (place) => `A person named ${place} as the cause`,

  error: (place, error) => `Ended in an error from ${place}${saying(error)}`,
  finding: (place, rule) => `Had the finding ${rule} at ${place}`,
  "first-effect": (place) => `Made changes, starting with ${place}`,
  "no-effect": (place) => (place ? `Made no change, and stopped after ${place}` : "Called no tool"),
};

export function titleOf({ place, reason, detail }: CauseSignature): string {
  return WORDINGS[reason]?.(place, detail) ?? `${place}: ${reason.replaceAll("-", " ")}`;
}
