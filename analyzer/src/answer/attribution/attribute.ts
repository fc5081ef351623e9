import { type Attribution, capitalized, oneLine, plural, type Suspect, stepName } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { rounded } from "../../common/numbers.ts";
import type { NamedCause } from "../../judge/annotations/judgement.ts";
import { isLasting, isTrustedCheckpoint } from "../../judge/lasting.ts";
import type { Surface } from "../../judge/surface.ts";
import { walk } from "../../link/graph/graph.ts";
import { ending } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { type Event, ids, isRequest, isStep } from "../../read/event.ts";
import { leadWith } from "./named-cause.ts";
import { failureOf, pointsOf, type Ranked, rank } from "./rank.ts";
import type { Failure } from "./signals/signal.ts";

const MAX_SUSPECTS = 5;
/** With a weaker sign of a fault than this, or too small a lead, the first suspect is only a place to start. */
const CLEAR_POINTS = 1.5;
/** Where no error confirms that things went wrong that way, it takes more. */
const CLEAR_POINTS_UNCONFIRMED = 3;
const CLEAR_LEAD = 1.2;

export function attribute(
  run: Run & Pick<Failure, "spectrum">,
  { event: surface, reason }: Surface,
  named?: NamedCause,
): Attribution {
  const failure = failureOf(run, surface);
  const { upstream } = failure;
  const all = rank(failure);
  const ranked = named ? leadWith(named, all, MAX_SUSPECTS) : all.slice(0, MAX_SUSPECTS);
  const suspects = ranked.map((suspect) => toSuspect(suspect, upstream));
  if (named?.annotation.class) suspects[0].class = named.annotation.class;
  const [first, second] = ranked;
  const shown = first !== undefined && showsFault(first, surface, upstream.has(first.event), run.steps);
  // The true cause may have shown only in what was erased.
  const clear = shown && !run.gaps.has("content-erased") && first.points >= CLEAR_LEAD * (second?.points ?? 0);
  const cause = first?.event;
  const steps = cause ? Math.max(0, (surface.step ?? run.steps.length) - (cause.step ?? 0)) : 0;
  const checkpoint = run.steps.findLast(
    (event) => isTrustedCheckpoint(event) && event.index < (cause ?? surface).index,
  );
  const tainted = cause ? walk(run, [cause], "impact").events : [];
  return {
    surface: surface.id,
    surfaceReason: reason,
    verdict: named ? "named-cause" : clear ? "likely-cause" : "no-clear-cause",
    namedBy: named?.annotation.by,
    summary: summarize(surface, innerError(run, surface), first, clear, steps, named),
    suspects,
    distance: cause ? { steps, edges: suspects[0].path.length > 0 ? suspects[0].path.length - 1 : null } : null,
    contaminated: ids(
      tainted.filter((event) => event !== cause && event !== surface).sort((a, b) => a.index - b.index),
    ),
    lastCheckpoint: checkpoint?.id ?? null,
    lastingEffects: ids(run.steps.slice(checkpoint?.step).filter(isLasting)),
  };
}

function showsFault({ event, clues }: Ranked, surface: Event, isUpstream: boolean, steps: Event[]): boolean {
  const isConfirmed = event === surface || (surface.status === "error" && isUpstream);
  // An error after which the person had their say was not swallowed, and the run may have gone wrong in any other way.
  const wasAired = !isConfirmed && surface.status !== "error" && steps.slice(event.step, surface.step).some(isRequest);
  return clues.some(
    (clue) =>
      clue.signal.showsFault &&
      !(wasAired && event.status === "error") &&
      pointsOf(clue) >= (isConfirmed ? CLEAR_POINTS : CLEAR_POINTS_UNCONFIRMED),
  );
}

/** The innermost span under the surface that failed in other words, such as a database call inside a tool. */
function innerError({ events }: Run, surface: Event): Event | undefined {
  if (!isStep(surface)) return undefined;
  const inside = new Set<Event | undefined>([surface]);
  for (const event of events) if (event.kind === "other" && inside.has(event.parent)) inside.add(event);
  return [...inside].findLast((event) => event?.status === "error" && event.error && event.error !== surface.error);
}

function toSuspect({ event, points, clues }: Ranked, upstream: Failure["upstream"]): Suspect {
  const path = upstream.has(event) ? [event] : [];
  for (let edge = upstream.linkTo(event); edge; edge = upstream.linkTo(edge.to)) path.push(edge.to);
  // Beside a real reason, "it came before" says nothing.
  const told = clues.filter((clue, place) => place === 0 || clue.signal.weight === 0 || pointsOf(clue) >= 0.1);
  return {
    event: event.id,
    score: rounded(points / (points + 2), 2),
    reasons: told.map(({ reason }) => `${capitalized(reason)}.`),
    signals: told.map(({ signal }) => signal.name),
    class: clues.find((clue) => clue.class)?.class ?? "unknown",
    evidence: ids(unique(clues.flatMap((clue) => clue.evidence ?? []))),
    path: ids(path),
  };
}

function summarize(
  surface: Event,
  inner: Event | undefined,
  first: Ranked | undefined,
  clear: boolean,
  steps: number,
  named?: NamedCause,
): string {
  const showed =
    surface.status === "error"
      ? `${capitalized(stepName(surface))} ${ending(surface)}.${inner ? ` Inside it, ${stepName(inner)} ${ending(inner)}.` : ""}`
      : `Marked as failed, with no error at its end (step ${surface.step ?? 0}).`;
  if (named) {
    const { by, cause, note } = named.annotation;
    const verb = cause === "confirmed" ? "confirmed" : "says";
    return `${showed} A person, ${oneLine(by, 60)}, ${verb} that it began at ${stepName(named.event)}${note ? `: “${oneLine(note, 200)}”` : "."}`;
  }
  if (!first) return `${showed} The trace shows no cause.`;
  if (first.event === surface && surface.status === "error" && first.clues[0].signal.name === "unrecovered-error") {
    return `${showed} Nothing earlier in the trace explains it.`;
  }
  const place = first.event === surface ? "that same step" : stepName(first.event);
  if (!clear) return `${showed} No clear cause; look first at ${place}, where ${first.clues[0].reason}.`;
  return `${showed} It likely began at ${place}${steps > 0 ? `, ${plural(steps, "step")} earlier` : ""}, where ${first.clues[0].reason}.`;
}
