import type { RunEdge, Slice, SliceQuery, Verdict } from "@headwater/model";
import { once } from "../../common/once.ts";
import { linksOf } from "../../link/graph/graph.ts";
import type { Run } from "../../link/run.ts";
import { toRunEdge } from "../../read/edge.ts";
import { type Event, isStep } from "../../read/event.ts";
import { findEvent } from "../find-event.ts";
import { between, causesOf, deciderOf, follows, impactOf, passes } from "./causal-slice.ts";
import { COUNTERFACTUAL_NOTE, verdictsWithout } from "./counterfactual.ts";
import { testsOf } from "./dimensions.ts";
import { qualifiersIn } from "./sufficiency.ts";

const AFFECTED = new Set<Verdict | undefined>([
  "would-not-occur",
  "would-be-unauthorized",
  "might-differ",
  "has-alternative",
]);

type Member = Slice["events"][number];

/** What all slices of a run share. A slice may hold most of the run, and then copying would be most of its cost. */
interface Shared {
  qualifiersOf: ReturnType<typeof qualifiersIn>;
  /** By event index, made when first needed. */
  selected: (Member | undefined)[];
}

/** A query that selects by nothing gives the causes of `fallback`. */
export function slicer(run: Run, fallback: () => Event): (query: SliceQuery) => Slice {
  const shared = once((): Shared => ({ qualifiersOf: qualifiersIn(run), selected: new Array(run.events.length) }));
  return (query) => slice(run, query, fallback, shared());
}

function slice(run: Run, query: SliceQuery, fallback: () => Event, shared: Shared): Slice {
  const tests = testsOf(query, run);
  const [named, impact, without] = [query.causes, query.impact, query.without].map((reference) =>
    reference === undefined ? undefined : findEvent(run, reference),
  );
  const causes = named ?? (impact || without || tests.length > 0 ? undefined : fallback());
  const causal =
    causes && impact
      ? between(run, impact, causes, query)
      : causes
        ? causesOf(run, causes, query)
        : impact && impactOf(run, impact, query);
  // Containers and plumbing would meet most tests, and say nothing.
  const eligible = causal ?? (query.kind === undefined ? run.steps : run.events);
  const candidates = tests.length === 0 ? eligible : eligible.filter((event) => tests.every((test) => test(event)));

  const verdicts = without && verdictsWithout(run, without, query);
  const selected = without
    ? [without, ...candidates.filter((event) => AFFECTED.has(verdicts?.get(event)))]
    : candidates;
  const memberships = new Array<Member["membership"] | undefined>(run.events.length);
  for (const { index } of selected) memberships[index] = "selected";
  for (const target of [causes, impact, without])
    if (target && memberships[target.index]) memberships[target.index] = "target";
  for (const { index } of shared.qualifiersOf(({ index }) => memberships[index] !== undefined))
    memberships[index] ??= "context";

  const decider = deciderOf(causes);
  const [first, last] = [(impact ?? without)?.index ?? 0, causes?.index ?? run.events.length];
  const events: Member[] = [];
  const edges: RunEdge[] = [];
  memberships.forEach((membership, index) => {
    if (!membership) return;
    const event = run.events[index];
    const member = membership === "selected" ? shared.selected[index] : undefined;
    // Several times quicker than a spread that is then given a new key.
    events.push(member ?? Object.assign({}, run.shown(event), { membership }));
    if (membership === "selected") shared.selected[index] = events[events.length - 1];
    for (const edge of linksOf(run, event, "causes")) {
      const isFollowed = event === decider ? passes(edge, query) : follows(edge, query);
      if (isFollowed && memberships[edge.from.index]) edges.push(toRunEdge(edge));
    }
  });
  return {
    query: { ...query, causes: causes?.id, impact: impact?.id, without: without?.id },
    events,
    edges,
    counterfactual: verdicts && {
      note: COUNTERFACTUAL_NOTE,
      verdicts: Object.fromEntries(
        candidates
          .filter((event) => isStep(event) && event !== without)
          .map((event) => [event.id, verdicts.get(event) ?? "unknown"]),
      ),
    },
    runSteps: run.steps.length,
    // A gap outside the slice matters too: it may hide the very edge that would have brought its event in.
    gaps: run.gaps.list(
      (event) => memberships[event.index] !== undefined || (event.index >= first && event.index <= last),
    ),
  };
}
