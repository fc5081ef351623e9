import {
  type Attribution,
  type Blame,
  capitalized,
  classOfCause,
  FAILURE_CLASSES,
  listed,
  plural,
  type Report,
  type RunEvent,
  type Suspect,
  scoreOrChoice,
  stepName,
  whatIsKnown,
} from "@headwater/model";
import type { Opinion } from "../commands/blame.ts";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import { annotationsSection } from "./annotations.ts";
import {
  bullet,
  capped,
  type EventOf,
  eventIndex,
  gapsSection,
  glimpseLines,
  handleOf,
  marked,
  nextSection,
  room,
  runHeading,
  type Suggestion,
  type Telling,
} from "./parts.ts";
import { trailSection } from "./trail.ts";
import { wordsFor } from "./words-for.ts";

const HEADINGS: Record<Attribution["verdict"], string> = {
  "named-cause": "Where a person says it began",
  "likely-cause": marked("Where it most likely began", true),
  "no-clear-cause": marked("Where to look first", true),
};

export function blameStory(report: Report & Pick<Blame, "acrossRuns">, telling: Telling): Story {
  const { attribution } = report;
  if (!attribution) return noFailureStory(report, telling);
  const eventOf = eventIndex(report.events);
  const surface = eventOf(attribution.surface);
  const [first, ...others] = attribution.suspects;
  const otherLines = capped(others, 2, telling, (suspect) =>
    bullet([suspectWords(suspect, eventOf), ...suspect.reasons.slice(0, room(1, telling))].join(" ")),
  );
  const heading = attribution.testedOn
    ? "Where it likely began (tested)"
    : attribution.judgedBy
      ? "Where the judge says it began (a model's opinion)"
      : wordsFor(HEADINGS, attribution.verdict);
  return [
    [runHeading(report.run), { text: attribution.summary }],
    section(
      heading,
      first ? suspectLines({ ...first, class: classOfCause(attribution, report.annotations) }, eventOf, telling) : [],
    ),
    trailSection(report.acrossRuns),
    section("Where it showed", [
      indented(`${capitalized(stepName(surface))}: ${attribution.surfaceReason}`, "bad"),
      ...glimpseLines(surface),
    ]),
    section(
      "What it touched",
      consequences(attribution, eventOf, telling).map((text) => bullet(text)),
    ),
    section("Other suspects (a score ranks them, and is not a probability)", otherLines),
    annotationsSection(report, telling),
    gapsSection(report.gaps, telling),
    nextSection(nextSteps(first ? eventOf(first.event) : surface, telling), telling),
  ];
}

/** A step that the judge names is among the suspects already. */
export function opinionStory(opinion: Opinion | undefined): Story {
  return opinion?.event === null ? [[{ text: `The judge ${opinion.model} names no cause. ${opinion.reason}` }]] : [];
}

function noFailureStory(report: Report, telling: Telling): Story {
  const { run, gaps } = report;
  return [
    [
      runHeading(run),
      {
        text: `${whatIsKnown(gaps)} shows no failure to explain. If its outcome was wrong all the same, add --failed.`,
      },
    ],
    annotationsSection(report, telling),
    gapsSection(gaps, telling),
  ];
}

function suspectWords(suspect: Suspect, eventOf: EventOf): string {
  const kind = suspect.class === "unknown" ? "" : ` ${FAILURE_CLASSES[suspect.class]}.`;
  return `${capitalized(stepName(eventOf(suspect.event)))}, ${scoreOrChoice(suspect)}.${kind}`;
}

function suspectLines(suspect: Suspect, eventOf: EventOf, telling: Telling): Line[] {
  return [
    indented(suspectWords(suspect, eventOf), "doubt"),
    ...glimpseLines(eventOf(suspect.event)),
    ...capped(suspect.reasons, 4, telling, (reason) => bullet(reason)),
    ...capped(suspect.evidence.filter((id) => id !== suspect.event).map(eventOf), 3, telling, (event) => [
      indented(`Evidence: ${stepName(event)}`),
      ...glimpseLines(event),
    ]),
  ];
}

function consequences(attribution: Attribution, eventOf: EventOf, telling: Telling): string[] {
  const { suspects, surface, distance, contaminated, lastingEffects, lastCheckpoint } = attribution;
  const names = (ids: string[]): string =>
    listed(
      ids.map((id) => stepName(eventOf(id))),
      room(4, telling),
    );
  const sentences: string[] = [];
  if (distance && suspects[0].event !== surface) {
    const { path } = suspects[0];
    const gap = `The failure showed ${plural(Math.abs(distance.steps), "step")} ${distance.steps < 0 ? "earlier" : "later"}`;
    if (path.length === 0) sentences.push(`${gap}. The trace records no dependency between the two.`);
    else sentences.push(path.length > 2 ? `${gap}, by way of ${names(path.slice(1, -1))}.` : `${gap}.`);
  }
  const onPath = new Set(suspects[0]?.path);
  const others = contaminated.filter((id) => !onPath.has(id));
  if (others.length > 0) sentences.push(`It also led to ${names(others)}.`);
  if (lastCheckpoint) sentences.push(`The last checkpoint before it is ${names([lastCheckpoint])}.`);
  if (lastingEffects.length > 0) sentences.push(`A rollback would not undo ${names(lastingEffects)}.`);
  return sentences;
}

function nextSteps(event: RunEvent, telling: Telling): Suggestion[] {
  return [
    [`Why ${stepName(event)} happened`, telling.command("why", handleOf(event))],
    ["Everything it led to", telling.command("impact", handleOf(event))],
  ];
}
