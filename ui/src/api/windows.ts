// The parts of a run that fit a screen. A large run is never fetched whole unless a view needs it.
import type {
  EventPage,
  EventPageQuery,
  GraphQuery,
  GraphWindow,
  Opening,
  Report,
  Timeline,
  TimelineQuery,
} from "@headwater/model";
import { keepPreviousData, skipToken, type UseQueryResult, useQueries, useQuery } from "@tanstack/react-query";
import { searchOf } from "../url/search.ts";
import { answerOptions, refreshMs, runPath } from "./queries.ts";
import { request } from "./request.ts";

export function useOpening(runId: string | undefined): UseQueryResult<Opening> {
  return useQuery({
    queryKey: ["report", runId, "opening"],
    queryFn: runId ? ({ signal }) => request<Opening>(`${runPath(runId)}/windows/opening`, { signal }) : skipToken,
    refetchInterval: ({ state }) => refreshMs(state.data?.report.run),
  });
}

/** The last window stays on screen while the next is fetched. */
function useWindow<T>(report: Report, path: string | undefined): UseQueryResult<T> {
  return useQuery({ ...answerOptions<T>(report, path), placeholderData: keepPreviousData });
}

export function useGraphWindow(report: Report, query: GraphQuery): UseQueryResult<GraphWindow> {
  return useWindow(report, `/windows/graph${searchOf(query)}`);
}

export function useTimeline(report: Report, query: TimelineQuery): UseQueryResult<Timeline> {
  return useWindow(report, `/windows/timeline${searchOf(query)}`);
}

const pagePath = (query: EventPageQuery): string => `/windows/events${searchOf(query)}`;

export function useEventPage(report: Report, query: EventPageQuery | undefined): UseQueryResult<EventPage> {
  return useWindow(report, query && pagePath(query));
}

export function useEventPages(report: Report, queries: EventPageQuery[]): UseQueryResult<EventPage>[] {
  return useQueries({ queries: queries.map((query) => answerOptions<EventPage>(report, pagePath(query))) });
}
