import {
  type Argument,
  doubtWords,
  listed,
  oneLine,
  plural,
  type Statement,
  stepName,
  type Why,
} from "@headwater/model";
import { indented, type Line, type Paragraph, type Story, section } from "../terminal/story.ts";
import {
  bullet,
  capped,
  type EventOf,
  eventIndex,
  gapsSection,
  handleOf,
  marked,
  nextSection,
  type Telling,
} from "./parts.ts";
import { trailSection } from "./trail.ts";

export function whyStory(why: Why, telling: Telling): Story {
  const eventOf = eventIndex(why.events);
  const event = eventOf(why.event);
  const part = (heading: string, ...parts: { statements: Statement[] }[]): Paragraph =>
    section(
      heading,
      capped(
        parts.flatMap(({ statements }) => statements),
        6,
        telling,
        statementLine,
      ),
    );
  return [
    [{ text: why.summary, tone: "strong" }],
    part("Findings", why.findings),
    part("What experiments show", why.experiments),
    part("What set it off", why.trigger),
    part("On what grounds", why.grounds),
    section("Where its values came from [inferred by matching values]", argumentLines(why.arguments, eventOf, telling)),
    trailSection(why.acrossRuns),
    part("Earlier attempts", why.priorAttempts, why.idempotency),
    part("On whose authority", why.authorization),
    part("What it relied on", why.worldState),
    part("How it ended", why.result),
    gapsSection(why.gaps, telling),
    nextSection([["Every step that led to it", telling.command("slice", handleOf(event))]], telling),
  ];
}

export function statementLine({ text, inferred }: Statement): Line {
  return bullet(marked(text, inferred));
}

/** Values under their source, with those that have none first: they are what a reader must not miss. */
function argumentLines(all: Argument[], eventOf: EventOf, telling: Telling): Line[] {
  const order = ["ungrounded", "unknown", "derived", "copied", "trivial"];
  const groups = new Map<string, Argument[]>();
  for (const argument of all.toSorted((a, b) => order.indexOf(a.grounding) - order.indexOf(b.grounding))) {
    const source = sourceWords(argument, eventOf);
    const group = groups.get(source);
    if (group) group.push(argument);
    else groups.set(source, [argument]);
  }
  return capped([...groups], 12, telling, ([source, values]) => {
    const { grounding } = values[0];
    if (grounding === "trivial" && !telling.all)
      return indented(`${source}: ${listed(values.map(fieldOf), 4)}`, "quiet");
    return [
      indented(`${source}:`, grounding === "ungrounded" ? "doubt" : undefined),
      ...capped(values, 8, telling, (argument) => indented(assignment(argument, telling), undefined, 2)),
    ];
  });
}

function sourceWords({ grounding, origin, derivation, alternatives = [] }: Argument, eventOf: EventOf): string {
  const from = origin === undefined ? undefined : stepName(eventOf(origin));
  switch (grounding) {
    case "copied": {
      const possible = alternatives.map((id) => stepName(eventOf(id)));
      return from ? `Copied from ${from}` : `${doubtWords(possible)}: ${possible.join(", ")}`;
    }
    case "derived": {
      const origins = [...new Set(derivation?.origins)].map((id) => stepName(eventOf(id)));
      return `Worked out from ${listed(origins, origins.length) || "other values"}`;
    }
    case "ungrounded":
      return `No source in the run${from ? `; first written by ${from}` : ""}`;
    case "unknown":
      return "The trace cannot tell";
    case "trivial":
      return "Too plain to trace";
  }
}

function fieldOf({ path }: Argument): string {
  return oneLine(path.slice(1), 60) || "its input";
}

function assignment(argument: Argument, telling: Telling): string {
  const { value, derivation, originPath, alternatives = [] } = argument;
  const notes = [
    ...(derivation ? [derivation.expression] : []),
    ...(originPath && argument.grounding === "copied" ? [`at ${oneLine(originPath.slice(1), 60)}`] : []),
    ...(telling.all && argument.origin && alternatives.length > 0
      ? [`also in ${plural(alternatives.length, "other step")}`]
      : []),
  ];
  return `${fieldOf(argument)} = ${oneLine(JSON.stringify(value), 80)}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}
