import type { EventKind, RunEvent } from "../run/event.ts";
import type { Lane } from "../run/windows.ts";

const LANE_OF_KIND: Partial<Record<EventKind, Lane>> = {
  tool: "tool",
  memory: "tool",
  other: "tool",
  world: "world",
  wait: "world",
  outcome: "world",
  approval: "human",
  output: "human",
  intent: "policy",
  lease: "policy",
  validation: "policy",
  recovery: "recovery",
  checkpoint: "recovery",
  resume: "recovery",
};

/** A step's lane in the timeline. */
export function laneOf({ kind, role, details }: RunEvent): Lane {
  if (kind === "input") return role === "system" ? "policy" : role === "agent" ? "plan" : "human";
  if (kind === "wait" && details?.wait?.for === "human") return "human";
  return LANE_OF_KIND[kind] ?? "plan";
}
