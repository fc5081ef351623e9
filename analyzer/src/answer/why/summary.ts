import { type Argument, argumentWords, capitalized, type Finding, listed, stepName, type Why } from "@headwater/model";
import { shortfallOf } from "../../link/actions/remainder.ts";
import { permits } from "../../link/authority/approvals.ts";
import { describeApproval, describePermission } from "../../link/authority/describe.ts";
import { prohibitionOf } from "../../link/authority/prohibition.ts";
import { isUnapproved, isUnauthorized, type Standing } from "../../link/authority/standing.ts";
import { ending, quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { hasChangedSign } from "../../link/values/arguments.ts";
import { type Event, isAction } from "../../read/event.ts";
import { RESTS_ON_REMAINS } from "../../read/events/erasures.ts";

interface Material {
  /** What set it off, in a sentence. */
  origin: string | undefined;
  args: Argument[];
  /** Those that fault this event, the most severe first. */
  findings: Finding[];
  grounds: Why["grounds"];
}

/** `breach` tells these. */
const OF_AUTHORITY = new Set(["unauthorized-effect", "gate-bypassed", "constraint-broken"]);

/** The why report in a few sentences. What is wrong comes before what is in order. */
export function summarize(run: Run, event: Event, { origin, args, findings, grounds }: Material): string {
  const subject = capitalized(stepName(event));
  if (event.kind === "input") return `${subject} said ${quoted(event.input)}`;
  const standing = run.authority.standings.get(event);
  const breached = standing && breach(run, standing, event);
  const grave = findings.filter(({ severity }) => severity !== "low");
  // Drift only sums up other findings.
  const worst = grave.find(
    ({ rule, basis }) => basis !== "model" && rule !== "drift" && !(breached && OF_AUTHORITY.has(rule)),
  );
  const opinion = grave.find(({ basis }) => basis === "model");
  const answered = run.withId(grounds.errors.at(-1) ?? "");
  const ended = `${ending(event)}${shortfallOf(event) ? " [inferred]" : ""}`;
  return [
    worst?.message.replace(` ${RESTS_ON_REMAINS}`, ""),
    worst ? isAction(event) && `It ${ended}.` : `${subject} ${ended}.`,
    breached ?? origin,
    answered && `It answers the failure of ${stepName(answered)} [inferred].`,
    standing && doubt(standing),
    opinion && `${opinion.message.replace(` ${RESTS_ON_REMAINS}`, "")} That is a model's opinion.`,
    !worst && grounding(args),
    run.erased && RESTS_ON_REMAINS,
  ]
    .filter(Boolean)
    .join(" ");
}

function breach(run: Run, standing: Standing, event: Event): string | undefined {
  const { asked, consent, permission, brokenConstraints } = standing;
  if (isUnapproved(standing) && asked && !permits(asked, event))
    return `${capitalized(describeApproval(asked, event))}.`;
  if (permission && isUnauthorized(standing)) return `It ${describePermission(permission, event)}.`;
  if (isUnapproved(standing))
    return `It needed a person's approval, and ${consent ? `their last message ${consent.flaw}` : "none is recorded"}.`;
  if (brokenConstraints.length > 0) return `It broke the constraint ${quoted(brokenConstraints[0].name)}.`;
  const prohibition = prohibitionOf(event, run);
  return (
    prohibition && `The person seems to have forbidden it at step ${prohibition.step}: ${quoted(prohibition.input)}`
  );
}

function doubt({ approval, asked, consent }: Standing): string | undefined {
  if (approval === "unknown") return "The trace cannot tell whether it was approved.";
  if (approval === "unclear") return `Consent is unclear: the person's last message ${consent?.flaw}.`;
  if (approval !== "not-compared" || !asked) return undefined;
  const { notCompared, dropped } = asked.comparison;
  return notCompared.length > 0
    ? `A person said yes, but the request was not compared with ${argumentWords(notCompared)}.`
    : `A person said yes, but the effect left out the request's ${argumentWords(dropped)}, which was not compared.`;
}

function grounding(args: Argument[]): string | undefined {
  const having = (wanted: Argument["grounding"]): Argument[] =>
    args.filter((argument) => argument.grounding === wanted);
  const ungrounded = having("ungrounded");
  if (ungrounded.length > 0)
    return `The trace holds no source for ${listed(ungrounded.map(({ value }) => quoted(value, 40)))}.`;
  const flipped = args.filter(hasChangedSign).map(({ path, value }) => `${quoted(path.slice(1), 40)} = ${value}`);
  if (flipped.length > 0) return `The sign of ${listed(flipped)} is the opposite of its source's.`;
  if (having("unknown").length > 0) return "The trace cannot tell where some of its values came from.";
  if (having("trivial").length === args.length) return undefined;
  // A small number may matter as much as any, so the sentence must not seem to vouch for it.
  const small = having("trivial")
    .filter(({ value }) => typeof value === "number")
    .map(({ path, value }) => `${quoted(path.slice(1), 40)} = ${value}`);
  return small.length > 0
    ? `Its other values have a source, but ${listed(small)} cannot be traced.`
    : "Each specific value in it has a source.";
}
