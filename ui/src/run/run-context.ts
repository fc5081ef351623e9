import type { Opening, RunEvent } from "@headwater/model";
import { createContext, use } from "react";
import { useCitedEvent } from "../api/windows.ts";
import type { RunView } from "../url/run-url.ts";

/** What the views of one run share: its report, and the choices that the URL holds. */
export interface RunScope extends Opening {
  /** Those of the report, which may be abridged. `useEvent` finds any. */
  events: Map<string, RunEvent>;
  view: RunView;
  selected: RunEvent | undefined;
  /** An event is chosen, and is still being fetched. */
  awaitsSelection: boolean;
  /** The address of this page with some choices changed. */
  href(change: RunView): string;
  go(change: RunView, options?: { replace: boolean }): void;
}

export const RunContext = createContext<RunScope | null>(null);

export function useRun(): RunScope {
  const scope = use(RunContext);
  if (!scope) throw new Error("This view belongs on a run's page.");
  return scope;
}

/** An event by its id, fetched if the report is abridged and lacks it. */
export function useEvent(id: string | undefined): RunEvent | undefined {
  const { report, cutAt, events } = useRun();
  const known = events.get(id ?? "");
  const { data } = useCitedEvent(report, known || cutAt === null ? undefined : id);
  return known ?? data ?? undefined;
}

/** Selects an event. The inspector stays open for someone who is reading payloads. */
export function selecting(event: string, view: RunView): RunView {
  return { event, at: undefined, mark: undefined, panel: view.panel === "inspect" ? "inspect" : undefined };
}

export const NO_SELECTION: RunView = { event: undefined, mark: undefined, panel: undefined };
