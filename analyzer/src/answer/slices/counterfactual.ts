import type { Gap, Verdict } from "@headwater/model";
import { linksOf, walk } from "../../link/graph/graph.ts";
import type { Run } from "../../link/run.ts";
import { type Edge, isStrong } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import { type LinkOptions, passes } from "./causal-slice.ts";

export const COUNTERFACTUAL_NOTE =
  "These verdicts follow the recorded dependencies. Nothing was replayed, and an agent might have found another way.";

const HIDES_DEPENDENCIES = new Set<Gap["kind"]>([
  "missing-parent",
  "missing-cause",
  "sequence-hole",
  "dropped-attributes",
  "content-not-captured",
  "content-cut",
  "content-erased",
  "event-limit",
  "edge-cycle",
]);

/** What would become of each other event without `removed`. An event needs all its inputs, and each input any one of its sources. */
export function verdictsWithout(run: Run, removed: Event, options: LinkOptions): Map<Event, Verdict> {
  const { events } = run;
  const gone = new Set([removed]);
  const dependent = walk(run, [removed], "impact", (edge) => isStrong(edge) && passes(edge, options));
  const joined = walk(run, [removed], "impact", () => true);
  const gaps = run.gaps.list().filter(({ kind }) => HIDES_DEPENDENCIES.has(kind));
  const withGaps = new Set(gaps.flatMap((gap) => gap.events));
  let mayBeHidden = withGaps.has(removed.id) || gaps.some((gap) => gap.events.length === 0);

  const verdicts = new Map<Event, Verdict>();
  for (const event of events) {
    if (event === removed) continue;
    const isLater = event.index > removed.index;
    mayBeHidden ||= isLater && withGaps.has(event.id);
    if (!dependent.has(event)) {
      verdicts.set(event, joined.has(event) || (isLater && mayBeHidden) ? "unknown" : "no-recorded-dependency");
      continue;
    }
    const links = linksOf(run, event, "causes").filter((edge) => isStrong(edge) && passes(edge, options));
    const lost = links.filter((edge) => gone.has(edge.from) && !onlyBearsOn(edge));
    const lacksInput = lost.some(
      ({ kind, from, basis }) =>
        kind !== "authority" && (kind !== "value" || basis !== "inferred" || !hasOtherSources(run, event, from, gone)),
    );
    if (lacksInput) gone.add(event);
    const lostGrant = lost.some(
      ({ kind, from }) =>
        kind === "authority" &&
        !event.causes.some((other) => other.kind === kind && other.from.kind === from.kind && !gone.has(other.from)),
    );
    // Without one of its grounds a step could still be taken, but perhaps another way, or without being at fault.
    const mayDiffer = links.some(
      (edge) => (onlyBearsOn(edge) && gone.has(edge.from)) || verdicts.get(edge.from) === "might-differ",
    );
    // Beyond an effect that lost only its authority, the trace cannot tell whether the agent would have gone on.
    const isDoubtful =
      lost.length === 0 && links.some(({ from }) => dependent.has(from) && verdicts.get(from) !== "has-alternative");
    const otherwise = mayDiffer ? "might-differ" : isDoubtful ? "unknown" : "has-alternative";
    verdicts.set(event, lacksInput ? "would-not-occur" : lostGrant ? "would-be-unauthorized" : otherwise);
  }
  return verdicts;
}

/** Tests would have run without one of the edits before them, though perhaps with another result. */
const onlyBearsOn = ({ kind, relation, basis }: Edge): boolean =>
  kind === "grounds" || (relation === "verifies" && basis === "inferred");

/** Whether each value that `event` took from `origin` was also held by something that remains. */
function hasOtherSources({ uses }: Run, event: Event, origin: Event, gone: Set<Event>): boolean {
  const taken = uses[event.index].filter(
    (use) =>
      use.origin?.event === origin ||
      use.alsoFrom?.some((holding) => holding.event === origin) ||
      use.derivation?.origins.includes(origin),
  );
  return (
    taken.length > 0 &&
    taken.every((use) =>
      [use.origin?.event, ...(use.alternatives ?? [])].some((source) => source && !gone.has(source) && !use.derivation),
    )
  );
}
