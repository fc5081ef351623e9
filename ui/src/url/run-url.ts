import type { FoldUnit } from "@headwater/model";
import { oneOf, searchOf } from "./search.ts";

const PANELS = ["overview", "why", "inspect"] as const;
export const FOLD_UNITS: FoldUnit[] = ["round", "attempt", "loop"];
export type Panel = (typeof PANELS)[number];

/** Everything that a person can choose on a run's page. What is absent has its default. */
export type RunView = {
  /** The id of the open view. */
  view?: string;
  /** The selection, which every view shares. */
  event?: string;
  /** With `overview`, the side panel keeps to the run's evidence, though a step is selected. */
  panel?: Panel;
  /** Light up what the selection led to, and not what led to it. */
  impact?: boolean;
  /** Draw only the causal path, or every step. With neither, a run that has a problem draws its path. */
  only?: boolean;
  all?: boolean;
  /** Draw and follow the weak context edges. */
  context?: boolean;
  /** Draw each round, attempt or loop as one row, but for those that begin at the steps in `unfold`: "3,40". */
  fold?: FoldUnit;
  unfold?: string;
  /** The step that the graph is drawn around, if not the selection. */
  at?: number;
  /** The part of the timeline that is shown: "0.25-0.5". */
  span?: string;
  /** Fetch all of a large run's report. */
  whole?: boolean;
  /** Text to mark in the inspector. */
  mark?: string;
  /** Text that narrows the list of steps. */
  find?: string;
  /** List only the steps that failed. */
  failed?: boolean;
  /** List containers and plumbing too. */
  spans?: boolean;
  /** The event that the audit record is about. The selection is then free to visit its evidence. */
  of?: string;
  /** The slice builder's query, as the API's query string. */
  slice?: string;
  /** The value chosen in the conversation: the step in which it stands, a colon, and its trail. */
  value?: string;
};

export function parseRunView(params: URLSearchParams): RunView {
  return {
    view: params.get("view") || undefined,
    event: params.get("event") || undefined,
    panel: oneOf(PANELS, params.get("panel")),
    impact: params.get("impact") === "true",
    only: params.get("only") === "true",
    all: params.get("all") === "true",
    failed: params.get("failed") === "true",
    spans: params.get("spans") === "true",
    context: params.get("context") === "true",
    fold: oneOf(FOLD_UNITS, params.get("fold")),
    unfold: params.get("unfold") || undefined,
    at: Number(/^\d{1,9}$/.exec(params.get("at") ?? "")) || undefined,
    span: params.get("span") || undefined,
    whole: params.get("whole") === "true",
    mark: params.get("mark") || undefined,
    find: params.get("find") || undefined,
    of: params.get("of") || undefined,
    value: params.get("value") || undefined,
    slice: params.get("slice") || undefined,
  };
}

export function runHref(runId: string, view: RunView = {}): string {
  return `/runs/${encodeURIComponent(runId)}${searchOf(view)}`;
}

export function runIdIn(path: string): string | undefined {
  const encoded = /^\/runs\/([^/]+)\/?$/.exec(path)?.[1];
  try {
    return encoded && decodeURIComponent(encoded);
  } catch {
    return undefined;
  }
}
