import type { BlastRadius, Coverage, Diff, IncidentList, StepPage, TrackRecord } from "@headwater/model";
import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { searchOf } from "../url/search.ts";
import { request } from "./request.ts";

interface Answers {
  steps: StepPage;
  incidents: IncidentList;
  "blast-radius": BlastRadius;
  reviews: Coverage;
}

const REFRESH_MS = 15_000;

/** Asks a question across runs, unless `query` is absent. An import makes every such answer stale. */
export function useAcross<R extends keyof Answers>(
  route: R,
  query: Parameters<typeof searchOf>[0] | undefined,
): UseQueryResult<Answers[R]> {
  const path = query && `/${route}${searchOf(query)}`;
  return useQuery({
    queryKey: ["runs", path],
    queryFn: path ? ({ signal }) => request<Answers[R]>(path, { signal }) : skipToken,
    refetchInterval: REFRESH_MS,
  });
}

/** It reads every run, so it is not refreshed on a timer. */
export function useTrackRecord(): TrackRecord | undefined {
  return useQuery({
    queryKey: ["track-record"],
    queryFn: ({ signal }) => request<TrackRecord>("/track-record", { signal }),
    staleTime: REFRESH_MS,
  }).data;
}

export function useDiff(a: string | undefined, b: string | undefined): UseQueryResult<Diff> {
  const path = a && b && `/runs/${encodeURIComponent(a)}/diff/${encodeURIComponent(b)}`;
  return useQuery({
    queryKey: ["runs", path],
    queryFn: path ? ({ signal }) => request<Diff>(path, { signal }) : skipToken,
  });
}
