import type { Cohorts, Comparison, Scorecard, Survival, Trends } from "@headwater/model";
import { keepPreviousData, skipToken, type UseQueryResult, useIsFetching, useQuery } from "@tanstack/react-query";
import { searchOf } from "../url/search.ts";
import { request } from "./request.ts";

type Query = Parameters<typeof searchOf>[0];

interface Parts {
  cohorts: Cohorts;
  compare: Comparison;
  survival: Survival;
  scorecard: Scorecard;
}

/** Each of these reads every run in its range, and changes slowly. */
const REFRESH_MS = 60_000;

/** A browser that cannot tell its zone keeps UTC. */
const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone?.replace("Etc/Unknown", "UTC");

export function useTrends(query: Query): UseQueryResult<Trends> {
  const path = `/trends${searchOf({ ...query, timeZone: TIME_ZONE })}`;
  return useQuery({
    queryKey: ["runs", path],
    queryFn: ({ signal }) => request<Trends>(path, { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}

/** Asks unless `query` is absent. */
export function usePart<Route extends keyof Parts>(route: Route, query?: Query): UseQueryResult<Parts[Route]> {
  const path = query && `/${route}${searchOf(query)}`;
  const api = route === "cohorts" ? "ui" : "v1";
  return useQuery({
    queryKey: ["runs", path],
    queryFn: path ? ({ signal }) => request<Parts[Route]>(path, { signal }, api) : skipToken,
    // A comparison names its cohorts, so an old one would contradict the form above it.
    placeholderData: route === "compare" ? undefined : keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}

/** Whether a question has yet to get its first answer, so that a part may still show the last one's. */
export const useIsAsking = (): boolean =>
  useIsFetching({ queryKey: ["runs"], predicate: ({ state }) => state.data === undefined }) > 0;
