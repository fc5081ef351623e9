import type { RunFilter } from "@headwater/model";
import { RUN_STATUSES } from "../words/runs.ts";
import { oneOf, searchOf } from "./search.ts";

export type RunsView = Pick<RunFilter, "text" | "status" | "cursor">;

export function parseRunsView(params: URLSearchParams): RunsView {
  return {
    text: params.get("text") || undefined,
    status: oneOf(RUN_STATUSES, params.get("status")),
    cursor: params.get("cursor") || undefined,
  };
}

export function runsHref(view: RunsView): string {
  return `/${searchOf(view)}`;
}
