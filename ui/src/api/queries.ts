// Server data. Nothing else in the UI fetches, or keeps a copy of what was fetched.
import type { EventDetail, Facets, ImportResult, Report, RunPage, Slice, SliceQuery, Why } from "@headwater/model";
import { keepPreviousData, QueryClient, skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { searchOf } from "../url/search.ts";
import { isUnfinished } from "../words/runs.ts";
import { Refusal, request } from "./request.ts";

const LIVE_REFRESH_MS = 2_000;
/** Counting facets takes several queries, where the list takes one. */
const FACETS_REFRESH_MS = 5_000;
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

const runPath = (runId: string): string => `/runs/${encodeURIComponent(runId)}`;

export function useRuns(filter: Record<string, string>): UseQueryResult<RunPage> {
  return useQuery({
    queryKey: ["runs", filter],
    queryFn: ({ signal }) => request<RunPage>(`/runs${searchOf(filter)}`, { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: LIVE_REFRESH_MS,
  });
}

export function useFacets(filter: Record<string, string>): UseQueryResult<Facets> {
  return useQuery({
    queryKey: ["runs", "facets", filter],
    queryFn: ({ signal }) => request<Facets>(`/facets${searchOf(filter)}`, { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: FACETS_REFRESH_MS,
  });
}

export function useReport(runId: string): UseQueryResult<Report> {
  return useQuery({
    queryKey: ["report", runId],
    queryFn: ({ signal }) => request<Report>(`${runPath(runId)}/report`, { signal }),
    refetchInterval: ({ state }) =>
      state.data && isUnfinished(state.data.run.status) ? LIVE_REFRESH_MS : SETTLED_REFRESH_MS,
  });
}

/** A question about a run is asked again whenever its report is, so that the two agree. */
function useAnswer<T>({ run }: Report, path: string | undefined): UseQueryResult<T> {
  return useQuery({
    queryKey: ["answer", run.id, path],
    queryFn: path ? ({ signal }) => request<T>(runPath(run.id) + path, { signal }) : skipToken,
    refetchInterval: isUnfinished(run.status) ? LIVE_REFRESH_MS : SETTLED_REFRESH_MS,
  });
}

export function useWhy(report: Report, event: string): UseQueryResult<Why> {
  return useAnswer(report, `/why${searchOf({ event })}`);
}

export function useSlice(report: Report, query: SliceQuery | undefined): UseQueryResult<Slice> {
  return useAnswer(report, query && `/slice${searchOf(query)}`);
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
  return request("/samples", { method: "POST" });
}
