import type { LayoutRequest } from "./layout.ts";
import { layoutByDepth } from "./layout-by-depth.ts";
import { layoutByStep } from "./layout-by-step.ts";

const ARRANGEMENTS = { step: layoutByStep, depth: layoutByDepth };

addEventListener("message", ({ data }: MessageEvent<LayoutRequest>) => {
  postMessage(ARRANGEMENTS[data.arrangement](data));
});
