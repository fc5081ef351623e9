import { stepName } from "@headwater/model";
import { shellCommandOf } from "../../link/actions/access.ts";
import { quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { type Sentence, sentencesOf } from "../../link/turns/phrase-list.ts";
import { isProse } from "../../link/values/choices.ts";
import { isIdentifier } from "../../link/values/identifiers.ts";
import { type Event, isAction } from "../../read/event.ts";
import { leavesOf, textOf } from "../../read/payloads.ts";
import { mayAct } from "../deeds/acts.ts";
import { atEach, requestsBefore, roundAfter, roundBefore, stepsBefore } from "../look-back.ts";
import { replyIn } from "../speech/replies.ts";
import { findMisreadings } from "../values/misreadings.ts";
import { pickingWords, spelling } from "../values/tables.ts";
import { findWrongRow, readsBehind, SETS_APART } from "../values/wrong-row.ts";
import type { Occurrence, Rule } from "./rule.ts";

interface Contradiction extends Occurrence {
  /** If another call of the round used this value, the agent knew of both rows. */
  meant?: string;
}

export const contradictedValue: Rule = {
  name: "contradicted-value",
  finds:
    "An argument contradicts the record or request that it is about: another row, scale, unit or day. Low if the call was refused.",
  severity: "high",
  basis: "inferred",
  excusedBy: "wording",
  provisional: true,
  advice: "Correct the effect, and have the tool check the value against the record or the request.",
  find: (run) =>
    contradictions(run).flatMap(({ meant, ...occurrence }) => {
      const [effect] = occurrence.events;
      if (!effect) return [];
      const others = meant ? [...roundBefore(run, effect), ...roundAfter(run, effect)].filter(isAction) : [];
      if (others.some((other) => spellingsIn(other).includes(meant ?? ""))) return [];
      // A refused call did no harm.
      return effect.status === "error" ? { ...occurrence, severity: "low" } : occurrence;
    }),
};

const contradictions = atEach(
  mayAct,
  (effect, run): Contradiction | undefined =>
    againstRequest(effect, run) ?? againstRecord(effect, run) ?? fromAnotherRow(effect, run),
);

function againstRequest(effect: Event, { uses }: Run): Contradiction | undefined {
  const use = uses[effect.index].find(({ contradicts }) => contradicts);
  if (!use?.contradicts) return undefined;
  const { event, expected, excerpt } = use.contradicts;
  return {
    message: `used ${use.key} ${quoted(use.value.text, 60)}, where ${stepName(event)} calls for ${quoted(expected, 60)}: ${quoted(excerpt)}`,
    events: [effect, event],
  };
}

function againstRecord(effect: Event, run: Run): Contradiction | undefined {
  const [misreading] = findMisreadings(run, [effect]);
  return misreading && { message: `${misreading.description}.`, events: [effect, misreading.source] };
}

/** An amount in cents is sought in whole units too. */
function spellingsIn(call: Event): string[] {
  const command = shellCommandOf(call);
  if (command) return command.slice(0, 400).split(/[ =]/).filter(isIdentifier).map(spelling);
  return leavesOf(call.input).flatMap((leaf) => {
    if (typeof leaf.value === "number")
      return /cent|minor/i.test(leaf.key)
        ? [`${leaf.value}`, `${leaf.value / 100}`]
        : leaf.value > 10
          ? `${leaf.value}`
          : [];
    return typeof leaf.value === "string" && leaf.value.length > 2 && !isProse(leaf) ? spelling(leaf.value) : [];
  });
}

function fromAnotherRow(effect: Event, run: Run): Contradiction | undefined {
  const sources = readsBehind(run.uses[effect.index]);
  if (sources.length === 0 || effect.writes?.some(({ id }) => id.startsWith("file:"))) return undefined;
  // Where the rows were read before the person last spoke, only what they said since can pick one.
  const isFresh = sources.every(({ round }) => round === effect.round);
  // A day that some earlier record happens to hold was not taken from it.
  const values = spellingsIn(effect).filter((value) => isFresh || !/^\d{4}-\d\d-\d\d/.test(value));
  const wrong = findWrongRow(sources, values, () =>
    isFresh ? requestsBefore(run, effect) : textOf(effect.request?.input),
  );
  if (!wrong) return undefined;
  const { source, used, meant, label } = wrong;
  const labelWords = pickingWords(label.value);
  const isSetApart = ({ text }: Sentence): boolean =>
    SETS_APART.test(text) && pickingWords(text).some((word) => labelWords.includes(word));
  if (sentencesOf(requestsBefore(run, effect)).some(isSetApart)) return undefined;
  const wasOffered = stepsBefore(run, effect).some(
    (event) => event.index > source.index && event.round !== effect.round && replyIn(event)?.includes(used.text),
  );
  if (wasOffered) return undefined;
  return {
    message: `took ${quoted(used.text, 60)} from another row than the one meant: the person spoke of ${quoted(label.text, 60)}, for which ${stepName(source)} gave ${quoted(meant.text, 60)}.`,
    events: [effect, source, effect.request],
    meant: meant.value,
  };
}
