import {
  FoldUnit,
  type GraphLink,
  type GraphQuery,
  type GraphWindow,
  type RunEdge,
  type Slice,
} from "@headwater/model";
import { count } from "../../common/collections.ts";
import { foldedRows, type Row, together } from "./folds.ts";
import { shortened } from "./opening.ts";
import type { StepGraph, StepLink } from "./step-graph.ts";

const NEAR_ROWS = 250;
const MOST_NEIGHBOURS = 50;
/** The window moves in strides, so that choosing a nearby step does not shift the picture. */
const STRIDE = 50;

type Membership = Slice["events"][number]["membership"];
const STRONGEST_FIRST: Membership[] = ["target", "selected", "context"];

/** A graph small enough to draw: the rows near one, and those joined directly to it, however far away. */
export function graphWindow(
  whole: StepGraph,
  query: GraphQuery,
  slice?: Slice,
  suspect?: string,
  path?: Set<number>,
): GraphWindow {
  const { steps, placeOf } = whole;
  const members = new Array<Membership | undefined>(steps.length);
  for (const { step, membership } of slice?.events ?? []) if (step) members[step - 1] = membership;
  const selected = placeOf(query.event ?? "");
  const opened = new Set(query.unfold?.split(",").map((step) => Number(step) - 1));
  const kept = (place: number): boolean =>
    !query.only || !slice || members[place] !== undefined || Boolean(path?.has(place));
  const rows = foldedRows(steps, query.fold, (place) => place === selected || opened.has(place)).filter((row) =>
    placesUnder(row).some(kept),
  );
  const rowOf = new Int32Array(steps.length).fill(-1);
  rows.forEach(({ places }, row) => {
    for (const place of places) if (kept(place)) rowOf[place] = row;
  });
  const links = whole.links.filter(
    ({ from, to, edge }) =>
      (query.context || edge.kind !== "context") && rowOf[from] >= 0 && rowOf[to] >= 0 && rowOf[from] !== rowOf[to],
  );

  const wanted = query.at === undefined ? (selected ?? placeOf(suspect ?? "")) : query.at - 1;
  const centre = wanted === undefined ? -1 : nearestRow(rows, wanted, query.at !== undefined);
  const size = rows.length <= NEAR_ROWS + MOST_NEIGHBOURS ? rows.length : NEAR_ROWS;
  const start = Math.max(0, Math.min(Math.round((centre - size / 2) / STRIDE) * STRIDE, rows.length - size));
  const neighbours = new Set([
    ...links.filter(({ to }) => rowOf[to] === centre).map(({ from }) => rowOf[from]),
    ...links.filter(({ from }) => rowOf[from] === centre).map(({ to }) => rowOf[to]),
  ]);
  const near = (row: number): boolean => row >= start && row < start + size;
  const far = new Set([...neighbours].filter((row) => !near(row)).slice(0, MOST_NEIGHBOURS));
  const isDrawn = (row: number): boolean => near(row) || far.has(row);
  const drawn = rows.filter((_, row) => isDrawn(row));
  const bundles = bundled(
    links.filter(({ from, to }) => isDrawn(rowOf[from]) && isDrawn(rowOf[to])),
    (place) => rows[rowOf[place]],
  );

  const [first, last] = [rows[start], rows[start + size - 1]];
  return {
    graph: { rows: drawn.map(({ places: _, ...row }) => row), links: bundles.map(({ link }) => link) },
    totalRows: rows.length,
    range: {
      first: first?.event.step ?? 0,
      last: last ? (last.places.at(-1) ?? placesUnder(last)[0]) + 1 : 0,
      earlier: start > 0,
      later: start + size < rows.length,
    },
    centre: rows[centre]?.id,
    units: FoldUnit.options.filter((unit) => steps.some((step, at) => at > 0 && together(unit, steps[at - 1], step))),
    slice:
      slice &&
      lighting(slice, drawn, bundles, (row) => {
        const held = new Set(placesUnder(row).map((place) => members[place]));
        return STRONGEST_FIRST.find((membership) => held.has(membership));
      }),
  };
}

/** As `places`, but the head of an open fold counts the steps below it. */
function placesUnder({ places, event, fold }: Row): number[] {
  return fold?.open ? Array.from({ length: fold.steps }, (_, at) => (event.step ?? 1) - 1 + at) : places;
}

/** The row of a step, or the last before it where that step is hidden. */
function nearestRow(rows: Row[], place: number, orItsHead: boolean): number {
  const row = Math.max(
    0,
    rows.findLastIndex(({ event }) => (event.step ?? 0) <= place + 1),
  );
  return orItsHead && rows[row - 1]?.fold && rows[row - 1].event === rows[row].event ? row - 1 : row;
}

interface Bundle {
  link: GraphLink;
  edges: RunEdge[];
}

function edgeId({ from, to, kind, relation }: RunEdge): string {
  return JSON.stringify([from, to, kind, relation]);
}

function bundled(links: StepLink[], rowAt: (place: number) => Row): Bundle[] {
  const bundles = new Map<string, Bundle>();
  for (const { edge, ...ends } of links) {
    const [from, to] = [rowAt(ends.from), rowAt(ends.to)];
    const id = from.fold || to.fold ? JSON.stringify([from.id, to.id, edge.kind, edge.basis]) : edgeId(edge);
    const bundle = bundles.get(id) ?? { link: { id, from: from.id, to: to.id, edge, count: 0 }, edges: [] };
    bundle.link.count = bundle.edges.push(edge);
    bundles.set(id, bundle);
  }
  return [...bundles.values()];
}

function lighting(
  { query, events, edges, gaps }: Slice,
  rows: Row[],
  bundles: Bundle[],
  membershipOf: (row: Row) => Membership | undefined,
): GraphWindow["slice"] {
  const target = events.find(({ id }) => id === (query.causes ?? query.impact));
  const ends = new Set(bundles.flatMap((bundle) => bundle.edges.map(({ to }) => to)));
  const lit = new Set(edges.filter(({ to }) => ends.has(to)).map(edgeId));
  const stepsThatAre = (wanted: Membership): number =>
    count(events, ({ step, membership }) => step !== undefined && membership === wanted);
  return (
    target && {
      target,
      rows: Object.fromEntries(
        rows.flatMap((row) => {
          const membership = membershipOf(row);
          return membership ? [[row.id, membership]] : [];
        }),
      ),
      links: bundles.filter((bundle) => bundle.edges.some((edge) => lit.has(edgeId(edge)))).map(({ link }) => link.id),
      selectedSteps: stepsThatAre("selected"),
      contextSteps: stepsThatAre("context"),
      followsContext: edges.some(({ kind }) => kind === "context"),
      gaps: shortened(gaps),
      totalGaps: gaps.length,
    }
  );
}
