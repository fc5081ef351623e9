import type { RunEvent } from "@headwater/model";
import type { Graph, Link } from "./drawn-graph.ts";

export interface LayoutRequest {
  graph: Graph;
  arrangement: "step" | "depth";
  /** The room there is, in pixels. */
  width: number;
}

export interface Box {
  event: RunEvent;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Route {
  link: Link;
  /** SVG path data. */
  path: string;
}

export interface Layout {
  arrangement: LayoutRequest["arrangement"];
  width: number;
  height: number;
  boxes: Box[];
  routes: Route[];
}

export const MARGIN = 14;

/** Who asks, who decides, and who acts. */
export function laneOf({ kind }: RunEvent): 0 | 1 | 2 {
  if (["input", "intent", "approval", "lease", "world", "outcome"].includes(kind)) return 0;
  return ["model", "plan", "claim", "recovery", "handoff", "resume"].includes(kind) ? 1 : 2;
}
