import type { Slice, SliceQuery, Verdict } from "@headwater/model";
import { type Event, isStep } from "../events/event.ts";
import { findEvent } from "../events/find-event.ts";
import { toEdge } from "../graph/link.ts";
import type { Run } from "../run.ts";
import { between, causesOf, deciderOf, follows, impactOf, passes } from "./causal-slice.ts";
import { COUNTERFACTUAL_NOTE, verdictsWithout } from "./counterfactual.ts";
import { testsOf } from "./dimensions.ts";
import { qualifiers } from "./sufficiency.ts";

const AFFECTED = new Set<Verdict | undefined>(["would-not-occur", "would-be-unauthorized", "has-alternative"]);

/** A query that selects by nothing gives the causes of `fallback`. */
export function slice(run: Run, query: SliceQuery, fallback: () => Event): Slice {
  const { graph } = run;
  const tests = testsOf(query, run);
  const [named, impact, without] = [query.causes, query.impact, query.without].map((reference) =>
    reference === undefined ? undefined : findEvent(run, reference),
  );
  const causes = named ?? (impact || without || tests.length > 0 ? undefined : fallback());
  const causal =
    causes && impact
      ? between(graph, impact, causes, query)
      : causes
        ? causesOf(graph, causes, query)
        : impact && impactOf(graph, impact, query);
  // Containers and plumbing would meet most tests, and say nothing.
  const eligible = causal ? [...causal] : query.kind === undefined ? run.steps : run.events;
  const candidates = eligible.filter((event) => tests.every((test) => test(event)));

  const verdicts = without && verdictsWithout(run, without, query);
  const selected = new Set(
    without ? [without, ...candidates.filter((event) => AFFECTED.has(verdicts?.get(event)))] : candidates,
  );
  const context = qualifiers(run, selected);
  const isMember = new Uint8Array(run.events.length);
  for (const { index } of [...selected, ...context]) isMember[index] = 1;
  const events = run.events.filter((_, index) => isMember[index]);
  const targets = [causes, impact, without];
  const membershipOf = (event: Event): Slice["events"][number]["membership"] =>
    context.has(event) ? "context" : targets.includes(event) ? "target" : "selected";
  const decider = deciderOf(causes);
  const [first, last] = [(impact ?? without)?.index ?? 0, causes?.index ?? run.events.length];
  return {
    query: { ...query, causes: causes?.id, impact: impact?.id, without: without?.id },
    // Several times quicker than a spread that is then given a new key.
    events: events.map((event) => Object.assign({}, run.shown(event), { membership: membershipOf(event) })),
    edges: graph.links
      .filter(
        (link) =>
          isMember[link.to.index] &&
          isMember[link.from.index] &&
          (follows(link, query) || (link.to === decider && passes(link, query))),
      )
      .map(toEdge),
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
    gaps: run.gaps.list((event) => isMember[event.index] === 1 || (event.index >= first && event.index <= last)),
  };
}
