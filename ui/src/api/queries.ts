// Server data. Nothing else in the UI fetches, or keeps a copy of what was fetched.
import {
  type EventDetail,
  type Facets,
  type ImportResult,
  isUnfinished,
  type Report,
  type Run,
  type RunPage,
  type RunState,
  runHandle,
} from "@headwater/model";
import {
  keepPreviousData,
  QueryClient,
  skipToken,
  type UseQueryOptions,
  type UseQueryResult,
  useQuery,
} from "@tanstack/react-query";
import { searchOf } from "../url/search.ts";
import { type Api, Refusal, request } from "./request.ts";

const LIVE_REFRESH_MS = 2_000;
/** Counting facets takes several queries, where the list takes one. */
const FACETS_REFRESH_MS = 5_000;
/** The server finishes every search that it is sent. One that the next letter aborts within this time is never sent. */
const TYPING_MS = 200;
/** A run that has ended may still wake. */
const SETTLED_REFRESH_MS = 30_000;

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The server is often on this machine, where being offline does not matter.
      networkMode: "always",
      retry: (failures, error) => failures < 1 && !(error instanceof Refusal),
    },
    mutations: { networkMode: "always", onSettled: () => queryClient.invalidateQueries({ queryKey: ["runs"] }) },
  },
});

export const runPath = (runId: string): string => `/runs/${encodeURIComponent(runId)}`;

/** Asks again all that was asked about a run, but for its opening. */
export function refreshAnswers({ id, status }: Run): void {
  // While a run keeps changing, a slow answer that was begun anew each time would never arrive.
  const options = { cancelRefetch: !isUnfinished(status) };
  queryClient.invalidateQueries({ queryKey: ["answer", id] }, options);
  queryClient.invalidateQueries({ queryKey: ["report", id], exact: true }, options);
}

export function useRuns(filter: Parameters<typeof searchOf>[0]): UseQueryResult<RunPage> {
  return useQuery({
    queryKey: ["runs", filter],
    queryFn: async ({ signal }) => {
      if (filter.text) await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
      return request<RunPage>(`/runs${searchOf(filter)}`, { signal });
    },
    placeholderData: keepPreviousData,
    refetchInterval: LIVE_REFRESH_MS,
  });
}

/** Unless `enabled`, they are counted only by `refetch`. */
export function useFacets(filter: Parameters<typeof searchOf>[0], enabled: boolean): UseQueryResult<Facets> {
  return useQuery({
    queryKey: ["runs", "facets", filter],
    queryFn: ({ signal }) => request<Facets>(`/facets${searchOf(filter)}`, { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: FACETS_REFRESH_MS,
    enabled,
  });
}

export function refreshMs(run: Run | undefined): number {
  return run && isUnfinished(run.status) ? LIVE_REFRESH_MS : SETTLED_REFRESH_MS;
}

/** The whole report, however large. */
export function useReport(runId: string | undefined): UseQueryResult<Report> {
  return useQuery({
    queryKey: ["report", runId],
    queryFn: runId ? ({ signal }) => request<Report>(`${runPath(runId)}/report`, { signal }) : skipToken,
    refetchInterval: ({ state }) => refreshMs(state.data?.run),
  });
}

/** A question about a run is asked again as often as its report is, and at once when that changes. */
export function answerOptions<T>({ run }: Report, path: string | undefined, api: Api = "v1"): UseQueryOptions<T> {
  return {
    queryKey: ["answer", run.id, api, path],
    queryFn: path ? ({ signal }) => request<T>(runPath(runHandle(run)) + path, { signal }, api) : skipToken,
    refetchInterval: refreshMs(run),
  };
}

function useAnswer<T>(report: Report, path: string | undefined): UseQueryResult<T> {
  return useQuery(answerOptions<T>(report, path));
}

export function useRunState(report: Report): UseQueryResult<RunState> {
  return useAnswer(report, "/state");
}

export function useEventDetail(report: Report, event: string): UseQueryResult<EventDetail> {
  return useAnswer(report, `/events/${encodeURIComponent(event)}`);
}

export function importFile(file: File): Promise<ImportResult> {
  return request(`/import${searchOf({ name: file.name })}`, {
    method: "POST",
    headers: { "content-type": "application/octet-stream" },
    body: file,
  });
}

export function makeSamples(): Promise<{ runIds: string[] }> {
  return request("/samples", { method: "POST" }, "ui");
}
