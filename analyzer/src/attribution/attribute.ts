import { type Attribution, plural, type Suspect } from "@headwater/model";
import { isUnanswered } from "../actions/repeats.ts";
import { groupBy, maxBy, unique } from "../collections.ts";
import { type Event, ids, isStep } from "../events/event.ts";
import type { Link } from "../graph/link.ts";
import { rounded } from "../numbers.ts";
import { capitalized, ending, stepName } from "../phrases.ts";
import type { Run } from "../run.ts";
import { SIGNALS } from "./signals/index.ts";
import type { Clue, Failure } from "./signals/signal.ts";
import type { Surface } from "./surface.ts";

const MAX_SUSPECTS = 5;
/** With fewer points than this, or too small a lead, the first suspect is only a place to start. */
const CLEAR_POINTS = 1.5;
const CLEAR_LEAD = 1.2;

interface Ranked {
  event: Event;
  points: number;
  clues: (Clue & { signal: string; points: number })[];
}

export function attribute(run: Run, { event: surface, reason }: Surface): Attribution {
  const upstream = run.graph.walk([surface], "causes");
  const candidates = run.steps.filter(
    (event) => (event.index <= surface.index || !isStep(surface)) && !(event.status === "error" && event.recoveredBy),
  );
  const ranked = rank({ ...run, surface, candidates, upstream }).slice(0, MAX_SUSPECTS);
  const suspects = ranked.map((suspect) => toSuspect(suspect, upstream));
  const [first, second] = ranked;
  const clear =
    first !== undefined && first.points >= CLEAR_POINTS && first.points >= CLEAR_LEAD * (second?.points ?? 0);
  const cause = first?.event;
  const steps = cause ? Math.max(0, (surface.step ?? run.steps.length) - (cause.step ?? 0)) : 0;
  const checkpoint = run.steps.findLast(
    ({ kind, index, details }) =>
      kind === "checkpoint" && index < (cause ?? surface).index && details?.checkpoint?.trusted !== false,
  );
  const tainted = cause ? [...run.graph.walk([cause], "impact").keys()] : [];
  return {
    surface: surface.id,
    surfaceReason: reason,
    verdict: clear ? "likely-cause" : "no-clear-cause",
    summary: summarize(surface, first, clear, steps),
    suspects,
    distance: cause ? { steps, edges: suspects[0].path.length > 0 ? suspects[0].path.length - 1 : null } : null,
    contaminated: ids(
      tainted.filter((event) => event !== cause && event !== surface).sort((a, b) => a.index - b.index),
    ),
    lastCheckpoint: checkpoint?.id ?? null,
    lastingEffects: ids(run.steps.slice(checkpoint?.step).filter(isLasting)),
  };
}

function rank(failure: Failure): Ranked[] {
  const candidates = new Set(failure.candidates);
  const clues = SIGNALS.flatMap(({ name, weight, find }) => {
    const byEvent = groupBy(find(failure), (clue) => clue.event);
    return Array.from(byEvent.values(), (all) => {
      const clue = maxBy(all, ({ strength }) => strength) as Clue;
      return { ...clue, signal: name, points: weight * clue.strength };
    });
  });
  return Array.from(
    groupBy(clues, (clue) => clue.event),
    ([event, clues]) => ({
      event,
      clues: clues.sort((a, b) => b.points - a.points),
      points: clues.reduce((sum, clue) => sum + clue.points, 0),
    }),
  )
    .filter(({ event, points }) => candidates.has(event) && points > 0)
    .sort((a, b) => b.points - a.points || a.event.index - b.event.index);
}

function toSuspect({ event, points, clues }: Ranked, upstream: Map<Event, Link | undefined>): Suspect {
  const path = upstream.has(event) ? [event] : [];
  for (let link = upstream.get(event); link; link = upstream.get(link.to)) path.push(link.to);
  return {
    event: event.id,
    score: rounded(points / (points + 2), 2),
    reasons: clues.map(({ reason }) => `${capitalized(reason)}.`),
    signals: clues.map(({ signal }) => signal),
    class: clues.find((clue) => clue.class)?.class ?? "unknown",
    evidence: ids(unique(clues.flatMap((clue) => clue.evidence ?? []))),
    path: ids(path),
  };
}

function summarize(surface: Event, first: Ranked | undefined, clear: boolean, steps: number): string {
  const showed =
    surface.status === "error"
      ? `${capitalized(stepName(surface))} ${ending(surface)}.`
      : `The run ended wrongly at ${stepName(surface)}, with no error there.`;
  if (!first) return `${showed} The trace shows no cause.`;
  if (first.event === surface && surface.status === "error" && first.clues[0].signal === "unrecovered-error") {
    return `${showed} Nothing earlier in the trace explains it.`;
  }
  const place = first.event === surface ? "that same step" : stepName(first.event);
  if (!clear)
    return `${showed} There is no clear cause. The first place to look is ${place}, where ${first.clues[0].reason}.`;
  return `${showed} It likely began at ${place}${steps > 0 ? `, ${plural(steps, "step")} earlier` : ""}, where ${first.clues[0].reason}.`;
}

function isLasting(event: Event): boolean {
  const tookEffect = event.status === "ok" || isUnanswered(event);
  return (
    event.effect !== undefined &&
    event.effect.reversibility !== "reversible" &&
    tookEffect &&
    !event.details?.effect?.sandbox
  );
}
