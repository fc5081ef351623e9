import { oneLine, stepName } from "@headwater/model";
import { namesRecord } from "../../../judge/values/record-table.ts";
import { staleChecks } from "../../../link/actions/stale-checks.ts";
import { overwriterOf } from "../../../link/actions/staleness.ts";
import { holdingsOf } from "../../../link/values/origin.ts";
import type { Use } from "../../../link/values/use.ts";
import { type Event, isAction } from "../../../read/event.ts";
import { leavesOf, nameWords } from "../../../read/payloads.ts";
import type { Clue, Signal } from "./signal.ts";

/** How far back an observation is checked. Each check reads the steps since. */
const MAX_AGE_IN_STEPS = 200;

/** Verbs that change a record's figures, as "approve" or "notify" need not. */
const EDITS = /\b(?:update|set|edit|modify|change|patch|write|add|remove|charge|withdraw|deposit|transfer|reserve)\b/;

/** An action ran on a value from an observation that had been overtaken: by a newer one, or by a write. */
export const staleRead: Signal = function* (failure) {
  const { candidates, steps, uses } = failure;
  for (const { effect, check, change } of staleChecks(failure)) {
    const reason = `the agent relied on ${stepName(check)}, though ${stepName(change)} had since changed what that checked`;
    yield { event: effect, strength: 1, isProof: true, reason, class: "world", evidence: [check, change] };
  }
  for (const event of candidates.filter(isAction)) {
    for (const use of uses[event.index]) {
      if (!use.whole || use.grounding !== "copied" || namesRecord(use.key)) continue;
      const latest = holdingsOf(use.ledgers).findLast(
        ({ how, event: holder }) => how === "given" && holder.index < event.index,
      );
      const seen = latest?.event;
      if (seen?.kind !== "tool" || (event.step ?? 0) - (seen.step ?? 0) > MAX_AGE_IN_STEPS) continue;
      // A list has no one target, so what matters in it is the record that the action names.
      const target = seen.target ?? event.target;
      const between = steps.slice(seen.step, (event.step ?? 1) - 1);
      const later = between.filter((step) => target !== undefined && step.target === target && step.status === "ok");
      const writer = overwriterOf(steps, seen, event) ?? later.find((step) => step.effect);
      const clue = contradicted(use, latest?.key ?? "", seen, later) ?? overwritten(use, seen, writer);
      if (clue) yield { ...clue, event, class: "world" };
    }
  }
};

type Staleness = Pick<Clue, "strength" | "isProof" | "reason" | "evidence">;

function contradicted({ value }: Use, key: string, seen: Event, later: Event[]): Staleness | undefined {
  for (const newer of later.toReversed()) {
    const [now, ...others] = leavesOf(newer.output).filter((leaf) => leaf.key === key);
    if (key === "" || !now || others.length > 0) continue;
    const reason = `the agent used the ${oneLine(key, 40)} ${oneLine(value.text, 60)} from ${stepName(seen)}, though ${stepName(newer)} had since given ${oneLine(`${now.value}`, 60)}`;
    return `${now.value}` === value.text ? undefined : { strength: 1, isProof: true, reason, evidence: [seen, newer] };
  }
  return undefined;
}

/** A write may have left this field alone, so it is the weaker sign, and counts only for quantities. */
function overwritten({ value }: Use, seen: Event, writer: Event | undefined): Staleness | undefined {
  if (!writer || value.type !== "number") return undefined;
  return {
    strength: EDITS.test(nameWords(writer.name).join(" ")) ? 0.6 : 0.2,
    reason: `the agent used ${value.text} from ${stepName(seen)}, though ${stepName(writer)} had since changed that data`,
    evidence: [seen, writer],
  };
}
