import { InputError, type SliceQuery, timeRange } from "@headwater/model";
import { greatest } from "../../common/numbers.ts";
import { fits } from "../../common/patterns.ts";
import { subjectsOf } from "../../judge/drift/drift.ts";
import { resourcesOf } from "../../link/authority/rules.ts";
import type { Run } from "../../link/run.ts";
import { type Event, hasRealTime, isAction } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { eventNamed, findEvent } from "../find-event.ts";

type Test = (event: Event) => boolean;
/** Gives a test for each part of the query that is its own. */
type Dimension = (query: SliceQuery, run: Run) => (Test | false)[];

const time: Dimension = ({ since, until }, { events }) => {
  if (since === undefined && until === undefined) return [];
  const timed = events.filter(hasRealTime);
  if (timed.length === 0) throw new InputError("The run's source holds no real times, so it cannot be sliced by time.");
  const endMs = greatest(timed.map(({ end }) => Number(end / 1_000_000n)));
  const { since: from, until: to } = timeRange({ since, until }, endMs);
  return [
    hasRealTime,
    from !== undefined && (({ start }) => start >= from),
    to !== undefined && (({ start }) => start < to),
  ];
};

const task: Dimension = (query, run) => {
  const inside = new Set<Event | undefined>(query.inside === undefined ? [] : [findEvent(run, query.inside)]);
  if (inside.size > 0) for (const event of run.events) if (inside.has(event.parent)) inside.add(event);
  return [
    ...(["goal", "task"] as const).map(
      (part): Test | false => query[part] !== undefined && ((event) => named(query[part], [event[part]])),
    ),
    ...(["round", "loop"] as const).map(
      (part): Test | false => query[part] !== undefined && ((event) => event[part] === query[part]),
    ),
    query.attempt !== undefined && ((event) => (event.attempt ?? (isAction(event) ? 1 : 0)) === query.attempt),
    inside.size > 0 && ((event) => inside.has(event)),
  ];
};

const semantic: Dimension = ({ tag, kind, tool, text }) => [
  tag !== undefined && ((event) => named(tag, event.tags ?? [])),
  kind !== undefined && ((event) => fits(kind, event.kind)),
  tool !== undefined && ((event) => isAction(event) && fits(tool, event.name)),
  text !== undefined &&
    (({ name, input, output, error }) =>
      [name, input, output, error].some((said) => folded(textOf(said)).includes(folded(text)))),
];

const authority: Dimension = (query, run) => {
  if (query.authority === undefined) return [];
  const name = `${query.authority}`;
  const grant = eventNamed(run, name);
  const leaseId = grant?.details?.lease?.id ?? name;
  const grants = run.steps.filter(
    (event) => event.details?.lease?.id === leaseId || (event === grant && !isAction(event)),
  );
  const covered = new Set([
    ...grants,
    ...grants.flatMap((event) => event.consequences.flatMap((edge) => (edge.kind === "authority" ? edge.to : []))),
  ]);
  return [
    (event) =>
      covered.has(event) || (event.effect !== undefined && fits(name, event.details?.effect?.scope ?? event.name)),
  ];
};

const resource: Dimension = (query) => {
  const spent = ({ details }: Event): string[] => {
    const { before = {}, after = {} } = details?.budget ?? {};
    return Object.keys(after).flatMap((unit) => (after[unit] === before[unit] ? [] : `budget:${unit}`));
  };
  return [query.resource !== undefined && ((event) => named(query.resource, [...resourcesOf(event), ...spent(event)]))];
};

const subject: Dimension = (query, { authority }) => {
  const peopleIn = (event: Event | undefined): (string | undefined)[] => {
    const { approval, lease, intent, plan, handoff } = event?.details ?? {};
    return [
      event?.actor,
      event?.role === "person" ? "person" : undefined,
      approval?.by,
      lease?.by,
      intent?.approvedBy,
      plan?.approvedBy,
      handoff?.to,
    ];
  };
  const involved = (event: Event): (string | undefined)[] => [
    ...peopleIn(event),
    authority.standings.get(event)?.asked?.approval.details?.approval?.by,
    ...(event.effect ? subjectsOf(event) : []),
  ];
  return [query.subject !== undefined && ((event) => named(query.subject, involved(event)))];
};

/** The tests of every dimension but the causal and the counterfactual, which walk the graph. */
export function testsOf(query: SliceQuery, run: Run): Test[] {
  return [time, task, semantic, authority, resource, subject]
    .flatMap((dimension) => dimension(query, run))
    .filter((test) => test !== false);
}

function named(patterns: string | string[] = [], names: (string | undefined)[]): boolean {
  return names.some((name) => name !== undefined && fits(patterns, name));
}

function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}
