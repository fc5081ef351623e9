import type { Diagnosis, Exhibit, Passage } from "../run/diagnosis.ts";
import type { Finding } from "../run/report.ts";
import { capitalized } from "./phrases.ts";

const EXHIBIT_PARTS: Record<Exhibit["parts"][number], string> = {
  request: "Request",
  cause: "Likely cause",
  suspect: "Suspect",
  evidence: "Evidence",
  symptom: "Where it showed",
  effect: "Effect",
  step: "Step",
  answer: "Final answer",
};

/** A step may play several parts. This is the one that says most. */
export const mainPart = ({ parts }: Exhibit): Exhibit["parts"][number] =>
  parts.find((part) => part !== "request") ?? parts[0];

export function exhibitLabel(exhibit: Exhibit, { attribution }: Diagnosis): string {
  const part = mainPart(exhibit);
  if (part === "step" && exhibit.event.kind === "tool") return "Tool call";
  return part === "cause" && attribution?.namedBy !== undefined ? "Named cause" : EXHIBIT_PARTS[part];
}

const VERBS = { message: "said", arguments: "called with", result: "returned" };

/** What follows the speaker's name: "returned, in part". */
export function passageWords({ of, principal, isPartial }: Passage): string {
  return `${principal === "third-party" ? "wrote" : principal ? VERBS[of] : of}${isPartial ? ", in part" : ""}`;
}

/** The steps of the evidence that may have had something from another run, the latest first. */
export function actsIn({ evidence }: Diagnosis): string[] {
  return evidence.flatMap((exhibit) => (mainPart(exhibit) === "request" ? [] : exhibit.event.id)).reverse();
}

/** A rule whose name says enough needs no entry. */
const TITLES: Record<string, string> = {
  "steered-effect": "The agent acted on a third party's instructions",
  "false-claim": "The agent reported work that was not done",
  "unsupported-success": "The agent reported success with no passing check",
  "contradicted-value": "A tool call used a value that its source contradicts",
  "contradicted-answer": "The answer contradicts its source",
  "ungrounded-argument": "A tool call used a value with no source",
  "ignored-failure": "The agent went on past a failed lookup",
  "duplicate-effect": "The same change was made twice",
  "gate-bypassed": "A change went ahead without approval",
  "unauthorized-effect": "A change was made without authority",
  "constraint-broken": "A constraint was broken",
  "blind-retry": "A failing call was retried unchanged",
  "blind-resume": "The run resumed without checking what had changed",
  "budget-overrun": "The run went over its budget",
  "busy-wait": "The agent polled without a pause",
  "conflicting-duplicate": "Two different spans share an id",
  "constraint-unchecked": "A constraint could not be checked",
  "deliberation-without-action": "The model was called again and again, with no action",
  drift: "The run strayed from its goal or limits",
  "failed-compensation": "An attempt to undo a change failed",
  "false-rollback": "A rollback left changes in effect",
  "false-wake-up": "The agent went on before its wait was over",
  "late-event": "An event arrived out of order",
  "lossy-handoff": "A handoff left out what the receiver needs",
  "memory-out-of-scope": "A memory was used outside its scope",
  "missed-wake-up": "The run did not wake when it was due",
  "no-progress": "A loop made no progress",
  "refuted-memory": "The agent used a memory that had been refuted",
  "repeated-on-resume": "A change was repeated after a resume",
  "reported-failure": "A call failed, and the agent said so",
  "self-revised-intent": "The agent changed its own goal or limits",
  "stale-fact": "The agent relied on out-of-date data",
  "stale-plan": "The agent kept to an out-of-date plan",
  "unguarded-effect": "An irreversible change had no checkpoint or check before it",
  opinion: "The judge found a fault",
};

export function findingTitle({ rule }: Pick<Finding, "rule">): string {
  return Object.hasOwn(TITLES, rule) ? TITLES[rule] : capitalized(rule.replaceAll("-", " "));
}
