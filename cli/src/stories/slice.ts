import { type Edge, type EdgeKind, oneLine, plural, type RunEvent, type Slice } from "@headwater/model";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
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
  outcomeWords,
  type Suggestion,
  type Telling,
} from "./parts.ts";

const MOST_EVENTS = 15;

export function sliceStory(slice: Slice, telling: Telling): Story {
  const eventOf = eventIndex(slice.events);
  const members = slice.events.filter(({ membership }) => membership !== "context");
  const qualifiers = slice.events.filter(({ membership }) => membership === "context");
  const incoming = new Map<string, Edge[]>(slice.events.map(({ id }) => [id, []]));
  for (const edge of slice.edges) incoming.get(edge.to)?.push(edge);
  const linesOf = (event: RunEvent): Line[] => [
    eventLine(event),
    ...glimpseLines(event, 2),
    ...capped(incoming.get(event.id) ?? [], 3, telling, (edge) => ({
      lead: "    ← ",
      text: edgeWords(edge, eventOf(edge.from)),
    })),
  ];
  // The causes nearest to an event matter most, and those come last.
  const skipped = slice.query.causes === undefined || telling.all ? 0 : Math.max(members.length - MOST_EVENTS, 0);
  const earlier = skipped > 0 ? [indented(`… ${plural(skipped, "earlier step")} (--all shows them)`, "quiet")] : [];
  return [
    heading(slice, eventOf),
    [...earlier, ...capped(members.slice(skipped), MOST_EVENTS, telling, linesOf)],
    section(
      "Not on these paths, but bearing on them",
      capped(qualifiers, 5, telling, (event) => [eventLine(event), ...glimpseLines(event, 2)]),
    ),
    gapsSection(slice.gaps, telling),
    nextSection(nextSteps(slice, telling), telling),
  ];
}

function heading({ query, events, runSteps }: Slice, eventOf: (id: string) => RunEvent): Line[] {
  const selected = events.filter(({ membership, step }) => membership === "selected" && step !== undefined);
  const share = `${selected.length === 0 ? "None" : selected.length} of the run's ${plural(runSteps, "step")}`;
  const [cause, consequence] = [query.impact, query.causes].map((id) => id && nameOf(eventOf(id)));
  const effects = selected.filter(({ effect }) => effect).map(nameOf);
  const one = selected.length < 2;
  let text = `${share} led to ${consequence}.`;
  if (cause && consequence) text = `${share} ${one ? "lies" : "lie"} between ${cause} and ${consequence}.`;
  else if (cause) text = `${share} ${one ? "depends" : "depend"} on ${cause}.`;
  const lines: Line[] = [{ text, tone: "strong" }];
  if (effects.length > 0)
    lines.push({ text: `Of those, ${listed(effects, 5, { all: false })} tried to change something.` });
  if (!query.context)
    lines.push({
      text: "A model may also have relied on what it merely saw; --context follows that too.",
      tone: "quiet",
    });
  return lines;
}

function eventLine(event: RunEvent): Line {
  const outcome = event.status === "ok" ? "" : ` ${outcomeWords(event)}`;
  return indented(`${capitalised(nameOf(event))}${outcome}`, event.status === "error" ? "bad" : undefined);
}

const EDGE_WORDS: Record<EdgeKind, string> = {
  prompted: "prompted by",
  requested: "asked for by",
  value: "uses a value from",
  resource: "reads what was written by",
  authority: "permitted by",
  lineage: "follows from",
  evidence: "has evidence from",
  declared: "says that it depends on",
  context: "saw",
};

function edgeWords({ kind, basis, relation, evidence = [] }: Edge, from: RunEvent): string {
  const values = [...new Set(evidence.map(({ value }) => `"${oneLine(value, 30)}"`))];
  const verb =
    kind === "value" && values.length > 0
      ? `takes ${listed(values, 2, { all: false })} from`
      : relation?.replace("-", " ");
  return `${verb ?? EDGE_WORDS[kind]} ${nameOf(from)}${basis === "inferred" ? " [inferred]" : ""}`;
}

function nextSteps({ query, events }: Slice, telling: Telling): Suggestion[] {
  const event =
    events.find(({ id }) => id === query.causes) ??
    events.findLast(({ membership, effect }) => membership === "selected" && effect) ??
    events.find(({ id }) => id === query.impact);
  return event ? [[`Why ${nameOf(event)} happened`, telling.command("why", handleOf(event))]] : [];
}
