import { type Incident, runHandle } from "@headwater/model";
import { runHref } from "../url/run-url.ts";
import { searchOf } from "../url/search.ts";

export const SCOPE_FIELDS = ["since", "until", "service", "agent", "task"] as const;
export const FIELDS = [...SCOPE_FIELDS, "tool"] as const;

/** The filters of the inbox, which its links carry on. */
export type Search = Partial<Record<(typeof FIELDS)[number], string>>;
export type Example = Incident["examples"][number];

export const scopeOf = ({ tool: _, ...scope }: Search): Omit<Search, "tool"> => scope;
export const handleOf = ({ runId, traceId }: Example): string => runHandle({ id: runId, traceId });

/** A run's overview explains its chief fault. Any other is explained at its step. */
export const causeHref = (example: Example): string =>
  runHref(handleOf(example), { event: example.event, panel: example.isChief ? "overview" : "why" });
export const incidentHref = ({ id }: Incident, search: Search): string =>
  `/incidents${searchOf({ incident: id, ...search })}`;
export const runsHref = ({ id }: Incident, search: Search): string => `/runs${searchOf({ incident: id, ...search })}`;
export const blastHref = ({ id }: Incident, search: Search): string =>
  `/blast-radius${searchOf({ incident: id, ...scopeOf(search) })}`;
