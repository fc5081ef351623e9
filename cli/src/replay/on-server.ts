// An experiment on a stored run is run by its server, if that has a model to ask: only what it measured is stored.
import { setTimeout as sleep } from "node:timers/promises";
import {
  ExperimentJob,
  type ExperimentQuery,
  PlannedExperiment,
  RunExperiments,
  type StoredExperiment,
} from "@headwater/model";
import { callApi } from "../client.ts";
import { OutsideError } from "../errors.ts";

const POLL_MS = 300;
/** Behind a load balancer, only one process knows of a job. */
const MOST_UNSEEN = 100;

export interface ServerExperiments {
  plan(query: ExperimentQuery): Promise<PlannedExperiment>;
  run(query: ExperimentQuery, onProgress: (calls: number) => void): Promise<StoredExperiment["result"]>;
}

/** Undefined if the server has no model to ask. */
export async function experimentsOn(url: string, run: string): Promise<ServerExperiments | undefined> {
  const path = `runs/${encodeURIComponent(run.toWellFormed())}/experiments`;
  const list = (): Promise<RunExperiments> => callApi(url, { path, reply: RunExperiments });
  if (!(await list()).replay) return undefined;
  return {
    plan: (query) => callApi(url, { path: `${path}/plan`, body: JSON.stringify(query), reply: PlannedExperiment }),
    async run(query, onProgress) {
      const { id } = await callApi(url, { path, body: JSON.stringify(query), reply: ExperimentJob });
      for (let unseen = 0; unseen < MOST_UNSEEN; await sleep(POLL_MS)) {
        const { experiments, jobs } = await list();
        const [stored, job] = [experiments.find((one) => one.id === id), jobs.find((one) => one.id === id)];
        if (stored) return stored.result;
        if (job?.error) throw new OutsideError(job.error);
        if (job) onProgress(job.calls);
        unseen = job ? 0 : unseen + 1;
      }
      throw new OutsideError("The server no longer reports this experiment. If it ends, `headwater why` will show it.");
    },
  };
}
