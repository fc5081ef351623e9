import type { RunEvent, Timeline } from "@headwater/model";

/** Where each step lies between 0 and 1, and what a place stands for. */
export interface Axis {
  spans: { from: number; to: number }[];
  folds: Timeline["folds"];
  valueAt(place: number): number;
}

/** The time between two moments at which something began or ended. */
interface Stretch {
  ms: number;
  busy: boolean;
}

const SHORTEST_FOLDED_WAIT_MS = 1_000;
const SHORTEST_FOLDED_WORK_MS = 60_000;
const DWARFS = 10;
/** The width of one fold, and of all together, against that of the time left unfolded. */
const FOLD_SHARE = 0.1;
const ALL_FOLDS_SHARE = 0.3;

export function orderAxis(steps: RunEvent[]): Axis {
  return {
    spans: steps.map((_, at) => ({ from: at / steps.length, to: (at + 1) / steps.length })),
    folds: [],
    valueAt: (place) => Math.min(steps.length, Math.floor(place * steps.length) + 1),
  };
}

/** Time runs evenly, except that a long stretch in which nothing began or ended is squeezed. */
export function timeAxis(steps: RunEvent[]): Axis {
  const origin = BigInt(steps[0].start);
  const msOf = (nanos: string): number => Number(BigInt(nanos) - origin) / 1e6;
  const times = steps.map(({ start, end }) => [msOf(start), Math.max(msOf(start), msOf(end))]);
  const working = new Map<number, number>();
  times.forEach(([start, end], at) => {
    const works = Number(steps[at].kind !== "wait" && steps[at].kind !== "approval");
    working.set(start, (working.get(start) ?? 0) + works);
    working.set(end, (working.get(end) ?? 0) - works);
  });
  const moments = [...working.keys()].sort((a, b) => a - b);
  let atWork = 0;
  const stretches = moments.slice(1).map((moment, at): Stretch => {
    atWork += working.get(moments[at]) ?? 0;
    return { ms: moment - moments[at], busy: atWork > 0 };
  });

  const folded = toFold(stretches);
  const unfoldedMs = total(stretches.filter((stretch) => !folded.has(stretch))) || 1;
  const foldMs = unfoldedMs * Math.min(FOLD_SHARE, ALL_FOLDS_SHARE / folded.size);
  for (const stretch of folded) if (stretch.ms <= foldMs) folded.delete(stretch);
  const offsets = [0];
  for (const stretch of stretches)
    offsets.push(offsets[offsets.length - 1] + (folded.has(stretch) ? foldMs : stretch.ms));
  const places = offsets.map((offset) => offset / (offsets[offsets.length - 1] || 1));
  const placeOf = new Map(moments.map((moment, at) => [moment, places[at]]));
  return {
    spans: times.map(([start, end]) => ({ from: placeOf.get(start) ?? 0, to: placeOf.get(end) ?? 0 })),
    folds: stretches.flatMap((stretch, at) =>
      folded.has(stretch) ? { from: places[at], to: places[at + 1], ms: stretch.ms } : [],
    ),
    valueAt(place) {
      const at = places.findLastIndex((start) => start <= place);
      const into =
        at < stretches.length ? ((place - places[at]) / (places[at + 1] - places[at])) * stretches[at].ms : 0;
      return Number(origin / 1_000n) / 1e3 + moments[at] + into;
    },
  };
}

/** Waits that are long beside the work, and "work" that dwarfs all the rest, such as a tool call that awaits a person. */
function toFold(stretches: Stretch[]): Set<Stretch> {
  const busy = stretches.filter((stretch) => stretch.busy).sort((a, b) => a.ms - b.ms);
  const work: Stretch[] = [];
  let workMs = 0;
  for (const stretch of busy) {
    const isOutlier = work.length >= busy.length / 2 && stretch.ms > Math.max(SHORTEST_FOLDED_WORK_MS, DWARFS * workMs);
    if (isOutlier) break;
    work.push(stretch);
    workMs += stretch.ms;
  }
  const longWaitMs = Math.max(SHORTEST_FOLDED_WAIT_MS, workMs * Math.min(0.5, DWARFS / (work.length || 1)));
  return new Set([...busy.slice(work.length), ...stretches.filter(({ busy, ms }) => !busy && ms > longWaitMs)]);
}

function total(stretches: Stretch[]): number {
  return stretches.reduce((sum, { ms }) => sum + ms, 0);
}
