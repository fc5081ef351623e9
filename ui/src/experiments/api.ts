import {
  type ExperimentJob,
  type ExperimentQuery,
  type PlannedExperiment,
  type Run,
  type RunExperiments,
  runHandle,
} from "@headwater/model";
import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { queryClient, runPath } from "../api/queries.ts";
import { request } from "../api/request.ts";

export type Asked = Partial<ExperimentQuery> & { event: string };

const POLL_MS = 700;
const RETRY_MS = 5000;

const pathOf = (run: Run): string => `${runPath(runHandle(run))}/experiments`;

const post = <T>(path: string, asked: Asked): Promise<T> =>
  request(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(asked) });

/** `awaited` is a job that this page started. Behind a load balancer, not every answer lists it. */
export function useExperiments(run: Run, awaited?: string): UseQueryResult<RunExperiments> {
  return useQuery({
    queryKey: ["experiments", run.id],
    async queryFn({ signal, client, queryKey }) {
      const now = await request<RunExperiments>(pathOf(run), { signal });
      const known = client.getQueryData<RunExperiments>(queryKey) ?? now;
      // A result changes the run's cause, its explanations and its graph.
      if (known.experiments.length !== now.experiments.length)
        client.invalidateQueries({ predicate: (query) => query.queryKey[0] !== "experiments" });
      return now;
    },
    refetchInterval: ({ state: { data } }) => {
      // A first answer that failed may have hidden an experiment under way.
      if (!data) return RETRY_MS;
      return (data.jobs.some(({ state }) => state === "running") || isUnlisted(data, awaited)) && POLL_MS;
    },
  });
}

export const isUnlisted = ({ experiments, jobs }: RunExperiments, job: string | undefined): boolean =>
  job !== undefined && ![...experiments, ...jobs].some(({ id }) => id === job);

export function usePlan(run: Run, asked: Asked): UseQueryResult<PlannedExperiment> {
  return useQuery({ queryKey: ["plan", run.id, asked], queryFn: () => post(`${pathOf(run)}/plan`, asked) });
}

export function useStart(run: Run): UseMutationResult<ExperimentJob, Error, Asked> {
  return useMutation({
    mutationFn: (asked) => post(pathOf(run), asked),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ["experiments", run.id] }),
  });
}
