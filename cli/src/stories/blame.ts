import { type Attribution, plural, type Report, type RunEvent, type Suspect } from "@headwater/model";
import { indented, type Line, type Paragraph, type Story, section } from "../terminal/story.ts";
import {
  capitalised,
  capped,
  eventIndex,
  gapsSection,
  glimpseLines,
  handleOf,
  listed,
  nameOf,
  nextSection,
  runHeading,
  type Suggestion,
  type Telling,
} from "./parts.ts";

type EventOf = (id: string) => RunEvent;

export function blameStory(report: Report, telling: Telling): Story {
  const { attribution } = report;
  if (!attribution) return noFailureStory(report, telling);
  const eventOf = eventIndex(report.events);
  const surface = eventOf(attribution.surface);
  const [first, ...others] = attribution.suspects;
  const heading = attribution.verdict === "likely-cause" ? "Where it most likely began" : "The leading suspect";
  const otherLines = capped(others, 2, telling, (suspect) => ({
    lead: "  - ",
    text: `${suspectWords(suspect, eventOf)}. ${suspect.reasons[0] ?? ""}`,
  }));
  return [
    [runHeading(report.run), { text: attribution.summary }],
    section(`${heading} [inferred]`, first ? suspectLines(first, eventOf, telling) : []),
    section("Where it showed", [
      indented(capitalised(nameOf(surface)), "bad"),
      ...glimpseLines(surface, 2),
      { lead: "  - ", text: attribution.surfaceReason },
    ]),
    consequences(attribution, eventOf, telling),
    section("Other suspects (scores rank them, and are not probabilities)", otherLines),
    gapsSection(report.gaps, telling),
    nextSection(nextSteps(first ? eventOf(first.event) : surface, telling), telling),
  ];
}

/** The verdict in brief, for a story that has more to tell. */
export function verdictLines(attribution: Attribution, eventOf: EventOf): Line[] {
  const surface = eventOf(attribution.surface);
  return [
    indented(`${attribution.summary} [inferred]`),
    indented(`It showed at ${nameOf(surface)}:`),
    ...glimpseLines(surface, 2),
  ];
}

function noFailureStory({ run, gaps }: Report, telling: Telling): Story {
  const advice = telling.link ? "" : " If its outcome was wrong all the same, add --failed.";
  return [[runHeading(run), { text: `The trace shows no failure to explain.${advice}` }], gapsSection(gaps, telling)];
}

function suspectWords(suspect: Suspect, eventOf: EventOf): string {
  const kind = suspect.class === "unknown" ? "" : `${suspect.class.replace("-", " ")}, `;
  return `${capitalised(nameOf(eventOf(suspect.event)))}: ${kind}score ${suspect.score.toFixed(2)}`;
}

function suspectLines(suspect: Suspect, eventOf: EventOf, telling: Telling): Line[] {
  return [
    indented(suspectWords(suspect, eventOf), "doubt"),
    ...glimpseLines(eventOf(suspect.event), 2),
    ...capped(suspect.reasons, 4, telling, (text) => ({ lead: "  - ", text })),
  ];
}

function consequences(attribution: Attribution, eventOf: EventOf, telling: Telling): Paragraph {
  const { suspects, surface, distance, contaminated, lastingEffects, lastCheckpoint } = attribution;
  const names = (ids: string[]): string[] => ids.map((id) => nameOf(eventOf(id)));
  const sentences: string[] = [];
  if (distance && suspects[0].event !== surface) {
    const path = names(suspects[0].path);
    const shown =
      telling.all || path.length <= 7 ? path : [...path.slice(0, 3), `${path.length - 6} more`, ...path.slice(-3)];
    const how =
      path.length > 0 ? `, by way of ${shown.join(" → ")}.` : ". The trace records no dependency between the two.";
    sentences.push(`It showed ${plural(distance.steps, "step")} later${how}`);
  }
  if (contaminated.length > 0) sentences.push(`Also depending on it: ${listed(names(contaminated), 5, telling)}.`);
  if (lastCheckpoint) sentences.push(`The last checkpoint before it is ${nameOf(eventOf(lastCheckpoint))}.`);
  if (lastingEffects.length > 0)
    sentences.push(`A rollback would not undo ${listed(names(lastingEffects), 5, telling)}.`);
  return section(
    "What it touched",
    sentences.map((text) => ({ lead: "  - ", text })),
  );
}

function nextSteps(event: RunEvent, telling: Telling): Suggestion[] {
  return [
    [`Why ${nameOf(event)} happened`, telling.command("why", handleOf(event))],
    ["Everything it led to", telling.command("impact", handleOf(event))],
  ];
}
