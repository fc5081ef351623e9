import {
  capitalized,
  doubtMark,
  type EdgeKind,
  listed,
  oneLine,
  plural,
  type Relation,
  type RunEdge,
  type RunEvent,
  type Slice,
  type SliceQuery,
  stepName,
  type Verdict,
} from "@headwater/model";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import {
  capped,
  eventIndex,
  gapsSection,
  glimpseLines,
  handleOf,
  marked,
  nextSection,
  outcomeWords,
  type Suggestion,
  type Telling,
} from "./parts.ts";
import { wordsFor } from "./words-for.ts";

const MOST_EVENTS = 10;
const GLIMPSE_LENGTH = 72;

export function sliceStory(slice: Slice, telling: Telling): Story {
  if (slice.events.length === 0) return emptyStory(slice, telling);
  const eventOf = eventIndex(slice.events);
  const members = slice.events.filter(({ membership }) => membership !== "context");
  const qualifiers = slice.events.filter(({ membership }) => membership === "context");
  const incoming = new Map<string, RunEdge[]>(slice.events.map(({ id }) => [id, []]));
  const byInterest = slice.edges.toSorted((a, b) => EDGE_ORDER.indexOf(a.kind) - EDGE_ORDER.indexOf(b.kind));
  for (const edge of byInterest) incoming.get(edge.to)?.push(edge);
  const linesOf = (event: RunEvent): Line[] => [
    ...eventLines(event, slice.counterfactual?.verdicts[event.id]),
    ...capped(incoming.get(event.id) ?? [], 3, telling, (edge) => ({
      lead: "    ← ",
      text: edgeWords(edge, eventOf(edge.from)),
    })),
  ];
  // The causes nearest to an event matter most, and those come last.
  const skipped = slice.query.causes === undefined || telling.all ? 0 : Math.max(members.length - MOST_EVENTS, 0);
  const earlier = skipped > 0 ? [indented(`… ${plural(skipped, "earlier step")} (--all shows them)`, "quiet")] : [];
  return [
    heading(slice),
    [...earlier, ...capped(members.slice(skipped), MOST_EVENTS, telling, linesOf)],
    section(
      "Not selected, but bearing on them",
      capped(qualifiers, 5, telling, (event) => eventLines(event)),
    ),
    gapsSection(slice.gaps, telling),
    nextSection(nextSteps(slice, telling), telling),
  ];
}

function emptyStory({ query, gaps }: Slice, telling: Telling): Story {
  const isPath = query.causes !== undefined && query.impact !== undefined && !isNarrowed(query);
  const text = isPath
    ? "The trace records no path from the one step to the other. That does not prove them independent."
    : "No step meets the query.";
  return [[{ text, tone: "strong" }, ...contextNote(query)], gapsSection(gaps, telling)];
}

const CAUSAL_FIELDS = new Set(["causes", "impact", "context", "minConfidence", "declaredOnly"]);

function isNarrowed(query: SliceQuery): boolean {
  return Object.entries(query).some(([field, value]) => value !== undefined && !CAUSAL_FIELDS.has(field));
}

function contextNote({ context, causes, impact }: SliceQuery): Line[] {
  const text = "A model may also have relied on what it merely saw; --context follows that too.";
  return context || (causes ?? impact) === undefined ? [] : [{ text, tone: "quiet" }];
}

function heading(slice: Slice): Line[] {
  const { query, events } = slice;
  const selected = events.filter(({ membership, step }) => membership === "selected" && step !== undefined);
  const effects = selected.filter(({ effect }) => effect).map(stepName);
  const text = verdict(slice, selected.length);
  const lines: Line[] = [{ text, tone: "strong" }];
  if (effects.length > 0) lines.push({ text: `Of those, ${listed(effects, 5)} tried to change something.` });
  if (slice.counterfactual) {
    const unknown = Object.values(slice.counterfactual.verdicts).filter((verdict) => verdict === "unknown").length;
    if (unknown > 0)
      lines.push({
        text: `For ${unknown} more the trace cannot tell: a model saw it, or a gap may hide a dependency.`,
      });
    lines.push({ text: slice.counterfactual.note, tone: "quiet" });
  }
  return [...lines, ...contextNote(query)];
}

function verdict({ query, events, runSteps }: Slice, steps: number): string {
  const [cause, consequence] = [query.impact, query.causes].map((end) => events.find(({ id }) => id === end));
  const share = `${steps === 0 ? "None" : steps} of the run's ${plural(runSteps, "step")}`;
  const removed = events.find(({ id }) => id === query.without);
  if (removed) return `${share} would be affected without ${stepName(removed)}.`;
  if (isNarrowed(query)) return `${share} ${steps < 2 ? "meets" : "meet"} the query.`;
  if (cause && !consequence) return `${share} ${steps < 2 ? "depends" : "depend"} on ${stepName(cause)}.`;
  const end = stepName(consequence as RunEvent);
  if (query.impact === undefined) return `${share} led to ${end}.`;
  const start = cause ? capitalized(stepName(cause)) : "The earlier step";
  return `${start} led to ${end}. ${share} ${steps < 2 ? "lies" : "lie"} on the paths between them.`;
}

function eventLines(event: RunEvent, verdict?: Verdict): Line[] {
  const outcome = verdict ? ` ${verdict.replaceAll("-", " ")}` : event.status === "ok" ? "" : ` ${outcomeWords(event)}`;
  return [
    indented(`${capitalized(stepName(event))}${outcome}`, event.status === "error" ? "bad" : undefined),
    ...glimpseLines(event, GLIMPSE_LENGTH),
  ];
}

/** In the order in which they are shown: what says most about an event comes first. */
const EDGE_WORDS: Record<EdgeKind, string> = {
  lineage: "follows from",
  evidence: "has evidence from",
  authority: "permitted by",
  declared: "says that it depends on",
  value: "takes a value from",
  resource: "reads what was written by",
  grounds: "rests on",
  requested: "asked for by",
  prompted: "prompted by",
  context: "saw",
};
const EDGE_ORDER = Object.keys(EDGE_WORDS);

function edgeWords({ kind, basis, relation, evidence = [] }: RunEdge, from: RunEvent): string {
  const values = [...new Set(evidence.map((item) => `"${oneLine(item.value, 30)}"${doubtMark(item)}`))];
  const verb = kind === "value" && values.length > 0 ? `takes ${listed(values, 2)} from` : relationWords(relation);
  if (basis === "experiment") return `needed ${stepName(from)} [tested]`;
  return marked(`${verb ?? wordsFor(EDGE_WORDS, kind)} ${stepName(from)}`, basis === "inferred");
}

/** Most relations are said of the consequence ("retry of"). These are said of the cause. */
const OF_THE_CAUSE: Partial<Record<Relation, string>> = {
  delegates: "delegated by",
  supports: "supported by",
  opposes: "opposed by",
  answers: "answered by",
};

function relationWords(relation: Relation | undefined): string | undefined {
  return relation && (OF_THE_CAUSE[relation] ?? relation.replaceAll("-", " "));
}

function nextSteps({ query, events }: Slice, telling: Telling): Suggestion[] {
  const event =
    events.find(({ id }) => id === query.causes) ??
    events.findLast(({ membership, effect }) => membership === "selected" && effect) ??
    events.find(({ id }) => id === query.impact);
  return event ? [[`Why ${stepName(event)} happened`, telling.command("why", handleOf(event))]] : [];
}
