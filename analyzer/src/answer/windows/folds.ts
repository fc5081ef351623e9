import type { FoldUnit, GraphRow, RunEvent } from "@headwater/model";
import { tally } from "./tally.ts";

/** A row of the graph, and the places of the steps that it stands for: none, if it heads an open fold. */
export interface Row extends GraphRow {
  places: number[];
}

/** Whether two steps fall in the same round, attempt or loop. */
export function together(unit: FoldUnit, a: RunEvent, b: RunEvent): boolean {
  if (a[unit] === undefined || a[unit] !== b[unit] || a.round !== b.round) return false;
  return unit === "round" || (a.task === b.task && a.attempt === b.attempt);
}

/** Only consecutive steps fold together, so that the rows stay in step order. */
export function foldedRows(steps: RunEvent[], unit: FoldUnit | undefined, opens: (place: number) => boolean): Row[] {
  const single = (place: number): Row => ({ id: steps[place].id, event: steps[place], places: [place] });
  if (!unit) return steps.map((_, place) => single(place));
  const groups: number[][] = [];
  steps.forEach((step, place) => {
    if (place > 0 && together(unit, steps[place - 1], step)) groups[groups.length - 1].push(place);
    else groups.push([place]);
  });
  return groups.flatMap((places) => {
    if (places.length === 1) return single(places[0]);
    const event = steps[places[0]];
    const open = places.some(opens);
    const head = { id: `fold ${event.id}`, event, fold: { ...tally(places.map((place) => steps[place])), unit, open } };
    return open ? [{ ...head, places: [] }, ...places.map(single)] : { ...head, places };
  });
}
