// The parts of a run that fit a screen. No view needs a large run whole.
import {
  type Conversation,
  type DriftQuery,
  type DriftWindow,
  type EventPage,
  type EventPageQuery,
  type GraphQuery,
  type GraphWindow,
  type Hop,
  type ListEntries,
  type ListQuery,
  type Opening,
  type Report,
  type RunEvent,
  runHandle,
  type SliceSummary,
  type Timeline,
  type TimelineQuery,
  type Why,
} from "@headwater/model";
import {
  keepPreviousData,
  replaceEqualDeep,
  skipToken,
  type UseQueryResult,
  useQueries,
  useQuery,
} from "@tanstack/react-query";
import { searchOf } from "../url/search.ts";
import { lookUpEvent } from "./event-lookup.ts";
import { answerOptions, refreshAnswers, refreshMs, runPath } from "./queries.ts";
import { request } from "./request.ts";

export function useOpening(runId: string | undefined): UseQueryResult<Opening> {
  return useQuery({
    queryKey: ["report", runId, "opening"],
    queryFn: runId
      ? async ({ signal, client, queryKey }) => {
          const opening = await request<Opening>(`${runPath(runId)}/opening`, { signal }, "ui");
          const known = client.getQueryData(queryKey);
          if (known && replaceEqualDeep(known, opening) !== known) refreshAnswers(opening.report.run);
          return opening;
        }
      : skipToken,
    refetchInterval: ({ state }) => refreshMs(state.data?.report.run),
  });
}

/** The last window stays on screen while the next is fetched. */
function useWindow<T>(report: Report, path: string | undefined): UseQueryResult<T> {
  return useQuery({ ...answerOptions<T>(report, path, "ui"), placeholderData: keepPreviousData });
}

export function useGraphWindow(report: Report, query: GraphQuery): UseQueryResult<GraphWindow> {
  return useWindow(report, `/graph${searchOf(query)}`);
}

export function useTimeline(report: Report, query: TimelineQuery): UseQueryResult<Timeline> {
  return useWindow(report, `/timeline${searchOf(query)}`);
}

/** The server finishes every search that it is sent. One that the next letter aborts within this time is never sent. */
const pauseInTyping = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 200));

const pagePath = (query: EventPageQuery): string => `/events${searchOf(query)}`;

export function useEventPage(report: Report, query: EventPageQuery | undefined): UseQueryResult<EventPage> {
  return useWindow(report, query && pagePath(query));
}

/** How many events meet a query. It has no data until the answer is to this query, and not to the one before. */
export function useEventSearch(report: Report, query: EventPageQuery): UseQueryResult<EventPage> {
  const path = pagePath({ ...query, limit: 1 });
  return useQuery({
    ...answerOptions<EventPage>(report, path, "ui"),
    async queryFn({ signal }) {
      if (query.text) await pauseInTyping();
      return request<EventPage>(runPath(runHandle(report.run)) + path, { signal }, "ui");
    },
  });
}

export function useEventPages(report: Report, queries: EventPageQuery[]): UseQueryResult<EventPage>[] {
  return useQueries({ queries: queries.map((query) => answerOptions<EventPage>(report, pagePath(query), "ui")) });
}

/** An event that some answer cites by its id. Null if the run has none such. */
export function useCitedEvent({ run }: Report, id: string | undefined): UseQueryResult<RunEvent | null> {
  return useQuery({
    queryKey: ["answer", run.id, "event", id],
    queryFn: id ? () => lookUpEvent(runHandle(run), id) : skipToken,
    staleTime: refreshMs(run),
    refetchInterval: refreshMs(run),
  });
}

export type ListPageOf<List extends keyof ListEntries> = { entries: ListEntries[List][]; total: number };

export function useListPages<List extends keyof ListEntries>(
  report: Report,
  queries: (ListQuery & { list: List })[],
): UseQueryResult<ListPageOf<List>>[] {
  return useQueries({
    queries: queries.map((query) => answerOptions<ListPageOf<List>>(report, `/list${searchOf(query)}`, "ui")),
  });
}

export function useWhy(report: Report, event: string): UseQueryResult<Why> {
  return useQuery(answerOptions<Why>(report, `/why${searchOf({ event })}`, "ui"));
}

const NO_HOPS: Hop[] = [];

/** What some steps had from other runs. Only clocks link runs, so a run with no times has none. */
export function useTrail(report: Report, events: string[]): Hop[] {
  const path = events.length > 0 && report.run.start !== null ? `/trail${searchOf({ event: events })}` : undefined;
  return useQuery(answerOptions<{ hops: Hop[] }>(report, path, "ui")).data?.hops ?? NO_HOPS;
}

export function useDriftWindow(report: Report, query: DriftQuery): UseQueryResult<DriftWindow> {
  return useWindow(report, `/drift${searchOf(query)}`);
}

/** For a query as it was typed. The server reads it, and says what is wrong with it. */
export function useSliceSummary(report: Report, query: URLSearchParams): UseQueryResult<SliceSummary> {
  return useQuery(answerOptions<SliceSummary>(report, `/slice?${query}`, "ui"));
}

const STEPS_AT_ONCE = 40;

/** Each step in view asks for the window that holds it, so one that scrolls in does not load it anew. */
function useAround<T>(report: Report, step: number | undefined, path: (from: number) => string): UseQueryResult<T> {
  const window = step ? path(step - ((step - 1) % STEPS_AT_ONCE)) : undefined;
  return useQuery({ ...answerOptions<T>(report, window, "ui"), staleTime: refreshMs(report.run) });
}

export function useConversationAround(report: Report, step: number | undefined): UseQueryResult<Conversation> {
  return useAround(report, step, (from) => `/conversation${searchOf({ from, limit: STEPS_AT_ONCE })}`);
}

/** It always holds the step before, too. */
export function useStepsAround(report: Report, step: number | undefined): UseQueryResult<EventPage> {
  return useAround(report, step, (from) =>
    pagePath({ steps: true, offset: Math.max(0, from - 2), limit: STEPS_AT_ONCE + 1 }),
  );
}
