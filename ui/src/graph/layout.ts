// One layer for each step, in order, so that a long conversation reads downwards at full size.
// Who asked for what runs down the left, and where values came from down the right.
// (Layers by depth of dependency spread such a run over many screens, joined by long empty edges.)
import { max, path } from "d3";
import { carriesData } from "../words/edges.ts";
import type { Graph } from "./other-runs.ts";

type GraphRow = Graph["rows"][number];
type GraphLink = Graph["links"][number];

export interface LayoutRequest {
  graph: Graph;
  /** The room there is, in pixels. */
  width: number;
}

interface Box {
  row: GraphRow;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Route {
  link: GraphLink;
  /** SVG path data. */
  path: string;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  routes: Route[];
}

const MARGIN = 12;
const HEIGHT = 24;
const PITCH = 30;
const INDENT = 26;
const TRACK = 9;
/** Between a box and the nearest track: room for an arrowhead and a corner. */
const CLEARANCE = 16;
const CORNER = 6;
const NARROWEST = 270;

type Point = [x: number, y: number];
type Span = { link: GraphLink; from: number; to: number };

/** Who asks, who decides, and who acts. */
export function indentOf({ event: { kind }, fold, hop }: GraphRow): 0 | 1 | 2 {
  if (fold || hop || ["input", "intent", "approval", "lease", "world", "outcome"].includes(kind)) return 0;
  return ["model", "plan", "claim", "recovery", "handoff", "resume"].includes(kind) ? 1 : 2;
}

export function layOut({ graph: { rows, links }, width: room }: LayoutRequest): Layout {
  const places = new Map(rows.map((row, place) => [row.id, place]));
  const lanes = rows.map(indentOf);
  const spans = links.map((link) => ({ link, from: places.get(link.from) ?? 0, to: places.get(link.to) ?? 0 }));
  const isData = ({ link }: Span): boolean => carriesData(link.edge.kind) || link.edge.kind === "context";
  // As in an outline: everything down to the consequence is indented further than the cause.
  const isNested = ({ from, to }: Span): boolean =>
    to > from && lanes.slice(from + 1, to + 1).every((lane) => lane > lanes[from]);

  const left = gutter(
    spans.filter((span) => !isData(span) && !isNested(span)),
    room * 0.1,
  );
  const right = gutter(spans.filter(isData), room * 0.15);
  const leftEdge = MARGIN + left.width;
  const rightEdge = Math.max(leftEdge + NARROWEST, room - MARGIN - right.width);
  const boxes = rows.map((row, place): Box => {
    const x = leftEdge + lanes[place] * INDENT;
    return { row, x, y: MARGIN + place * PITCH, width: rightEdge - x, height: HEIGHT };
  });

  function corners(span: Span): Point[] {
    const from = boxes[span.from];
    const to = boxes[span.to];
    // Edges arrive above the middle and leave below it, so the two never share a line.
    const out = from.y + HEIGHT * 0.75;
    const into = to.y + HEIGHT * 0.35;
    const via = (start: number, track: number, end: number): Point[] => [
      [start, out],
      [track, out],
      [track, into],
      [end, into],
    ];
    if (isData(span)) return via(rightEdge, rightEdge + right.offset(span), rightEdge);
    if (!isNested(span)) return via(from.x, leftEdge - left.offset(span), to.x);
    const stem = from.x + 10;
    return [
      [stem, from.y + HEIGHT],
      [stem, into],
      [to.x, into],
    ];
  }

  return {
    width: rightEdge + right.width + MARGIN,
    height: 2 * MARGIN + rows.length * PITCH,
    boxes,
    // Short edges lie on top, so that each edge of a shared trunk can be pointed at.
    routes: spans
      .toSorted((a, b) => b.to - b.from - (a.to - a.from))
      .map((span) => ({ link: span.link, path: rounded(corners(span)) })),
  };
}

/** Like edges from one step share a trunk. Each trunk gets the innermost track that is free, short trunks first. */
function gutter(spans: Span[], widest: number): { width: number; offset(span: Span): number } {
  const trunkOf = ({ from, link: { edge } }: Span): string => `${from} ${edge.kind} ${edge.basis === "inferred"}`;
  const trunks = new Map<string, { top: number; bottom: number; track: number }>();
  for (const span of spans) {
    const { top, bottom } = trunks.get(trunkOf(span)) ?? { top: span.from, bottom: span.from };
    trunks.set(trunkOf(span), { top: Math.min(top, span.to), bottom: Math.max(bottom, span.to), track: -1 });
  }
  const all = [...trunks.values()].sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
  for (const trunk of all) {
    const beside = all.filter(({ top, bottom }) => top < trunk.bottom && trunk.top < bottom);
    const taken = new Set(beside.map(({ track }) => track));
    while (taken.has(trunk.track)) trunk.track++;
  }
  const outermost = max(all, ({ track }) => track);
  const spacing = Math.min(TRACK, widest / (outermost || 1));
  return {
    width: outermost === undefined ? 0 : Math.ceil(CLEARANCE + outermost * spacing),
    offset: (span) => CLEARANCE + (trunks.get(trunkOf(span))?.track ?? 0) * spacing,
  };
}

function rounded(points: Point[]): string {
  const line = path();
  line.moveTo(...points[0]);
  for (let at = 1; at < points.length - 1; at++) line.arcTo(...points[at], ...points[at + 1], CORNER);
  line.lineTo(...points[points.length - 1]);
  return line.toString();
}
