import {
  capitalized,
  type Effect,
  listed,
  needsAttention,
  oneLine,
  plural,
  type Report,
  type RunEvent,
  reviewWords,
  SHORTFALLS,
  stepName,
  withFeedbackWords,
} from "@headwater/model";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import { annotationsSection, scoresSection } from "./annotations.ts";
import {
  bullet,
  capped,
  type EventOf,
  eventIndex,
  gapsSection,
  handleOf,
  marked,
  nextSection,
  outcomeWords,
  room,
  runHeading,
  type Suggestion,
  type Telling,
} from "./parts.ts";
import { approvalWords } from "./search.ts";

export function reportStory(report: Report, telling: Telling, wasJudged = false): Story {
  const { attribution, effects, findings } = report;
  const eventOf = eventIndex(report.events);
  const effectLines = capped(effects, 8, telling, (effect) => describeEffect(effect, eventOf(effect.event), telling));
  const findingLines = capped(findings, 5, telling, (finding) => {
    const { severity, basis, message, advice, quotes = [] } = finding;
    const marks = withFeedbackWords(finding, severity, basis);
    return [
      bullet(`${message} ${advice} (${marks})`, needsAttention(finding) ? "bad" : undefined),
      ...quotes.map(({ event, text }) => indented(`Step ${eventOf(event).step}: “${oneLine(text, 300)}”`, "quiet", 2)),
    ];
  });
  const unread = report.gaps.find(({ kind }) => kind === "nothing-read");
  const noEffects = unread ? [] : [indented("Nothing, as far as the trace shows.")];
  return [
    [runHeading(report.run), unread ? { text: unread.message, tone: "doubt" } : { text: sizeOf(report) }],
    section(marked("What went wrong", !attribution?.namedBy), attribution ? [indented(attribution.summary)] : []),
    section("Findings", findingLines),
    report.review || wasJudged ? [{ text: reviewWords(report.review) }] : [],
    section("What it tried to change", [
      ...(effects.length > 0 ? effectLines : noEffects),
      ...unclassifiedLines(report, telling),
    ]),
    section("Drift", driftLines(report, eventOf)),
    scoresSection(report, telling),
    annotationsSection(report, telling),
    gapsSection(
      report.gaps.filter((gap) => gap !== unread),
      telling,
    ),
    nextSection(nextSteps(report, eventOf, telling), telling),
  ];
}

/** With no contract there is only an estimate, which is worth telling only if it flags the run. */
function driftLines({ drift }: Report, eventOf: EventOf): Line[] {
  const { flagged, peak, basis, threshold } = drift;
  if (!peak || (!flagged && basis === "request")) return [];
  const { event, norm, breaches: _, ...parts } = peak;
  const shares = Object.entries(parts).flatMap(([part, share]) => (share ? `${part} ${share}` : []));
  const verdict = flagged
    ? `It needs review from ${stepName(eventOf(flagged.event))}. ${flagged.reason}`
    : "It kept to its contract.";
  const height = norm
    ? ` The drift peaked at ${norm} (threshold ${threshold}) at ${stepName(eventOf(event))}: ${listed(shares, 6)}.`
    : "";
  return [indented(verdict + height)];
}

function unclassifiedLines({ unclassifiedTools }: Report, telling: Telling): Line[] {
  const names = listed(
    unclassifiedTools.map((name) => oneLine(name, 60)),
    room(5, telling),
  );
  return names
    ? [indented(`The trace does not show whether these change anything: ${names}. A policy can say.`, "doubt")]
    : [];
}

export function sizeOf({ events, expansion, usage }: Report): string {
  const { modelCalls, actions, wastedEvents } = expansion.total;
  const steps = events.filter((event) => event.step !== undefined).length;
  const tokens = [
    ...(usage.inputTokens === null ? [] : [plural(usage.inputTokens, "input token")]),
    ...(usage.outputTokens === null ? [] : [plural(usage.outputTokens, "output token")]),
  ];
  return [
    `It took ${plural(steps, "step")} in ${plural(expansion.rounds.length, "round")},`,
    `with ${plural(modelCalls, "model call")} and ${plural(actions, "tool call")}.`,
    ...(wastedEvents > 0 ? [`${plural(wastedEvents, "step")} added nothing new.`] : []),
    ...(tokens.length > 0 ? [`It used ${tokens.join(" and ")}.`] : []),
    ...(usage.costUsd === null ? [] : [`That cost about $${usage.costUsd.toFixed(usage.costUsd < 0.1 ? 4 : 2)}.`]),
  ].join(" ");
}

function describeEffect(effect: Effect, event: RunEvent, telling: Telling): Line[] {
  const reversibility = effect.reversibility === "unknown" ? "" : ` (${effect.reversibility})`;
  const approval = effect.approval ? `; ${approvalWords(effect)}` : "";
  const outcome = effect.shortfall ? marked(SHORTFALLS[effect.shortfall].ending, true) : outcomeWords(event);
  const text = `${capitalized(stepName(event))} ${outcome}${reversibility}${approval}`;
  const ungrounded = effect.arguments
    .filter(({ grounding }) => grounding === "ungrounded")
    .map(({ path, value }) => `${path.slice(1)} = ${oneLine(JSON.stringify(value), 40)}`);
  const warning = indented(`No source in the run for ${listed(ungrounded, room(2, telling))}`, "doubt", 2);
  return [bullet(text, event.status === "error" ? "bad" : undefined), ...(ungrounded.length > 0 ? [warning] : [])];
}

function nextSteps({ attribution, effects, events }: Report, eventOf: EventOf, telling: Telling): Suggestion[] {
  const lastEffect = effects.at(-1);
  const last = lastEffect ? eventOf(lastEffect.event) : events.findLast(({ step }) => step !== undefined);
  const next: Suggestion[] = [];
  if (attribution) next.push(["Every suspect, with the evidence", telling.command("blame")]);
  if (last) next.push([`Why ${stepName(last)} happened`, telling.command("why", handleOf(last))]);
  return next;
}
