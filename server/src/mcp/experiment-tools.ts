// Experiments, for a caller who may spend on a server that has a model to ask.
import { setTimeout as sleep } from "node:timers/promises";
import {
  callerName,
  type ExperimentJob,
  ExperimentQuery,
  isSettled,
  type RunExperiments,
  type StoredExperiment,
  spendWords,
  triesWords,
  verdictWords,
} from "@headwater/model";
import { z } from "zod";
import { type Experiments, eventName, run, type Tool, tool } from "./tool.ts";

/** Well within the minute that clients wait for a tool. */
const [POLLS, POLL_MS] = [60, 500];
const LATER = "get_experiments gives each result.";

export const experimentTools = (experiments: Experiments): Tool[] => [
  tool({
    name: "run_experiment",
    description:
      "Test a cause: have the server ask its model a recorded decision again, without each of its sources or with a `fix`. No tool is run. It costs tokens, and `dryRun` says how many. The result is stored, and shows in why and blame.",
    input: ExperimentQuery.pick({ samples: true, maxCalls: true, fix: true }).extend({
      run,
      event: eventName,
      dryRun: z.boolean().optional().describe("Give the sources and the expected cost, and call no model."),
    }),
    spends: true,
    forMore: LATER,
    async answer(_, { run, event, dryRun, ...rest }) {
      const query = { ...rest, event: `${event}` };
      if (dryRun) {
        const { replayable, action, sources, gaps, expected, most } = await experiments.plan(run, query);
        return { replayable, action, sources, gaps, expected: spendWords(expected), most: spendWords(most) };
      }
      const { id } = await experiments.start(run, query);
      for (let polls = 1; ; polls++) {
        const { experiments: stored, jobs } = await experiments.list(run);
        const [done, job] = [stored.find((one) => one.id === id), jobs.find((one) => one.id === id)];
        if (done) return resultLine(done);
        if (job?.error) throw new Error(job.error);
        if (polls === POLLS) return { ...job, next: `It goes on. ${LATER}` };
        await sleep(POLL_MS);
      }
    },
  }),
  tool({
    name: "get_experiments",
    description: "A run's stored experiments, the latest first, and those that are under way or failed.",
    input: z.strictObject({ run }),
    forMore: "why gives those of one step.",
    answer: async (_, { run }) => listLines(await experiments.list(run)),
  }),
];

function listLines({ experiments, jobs, erased }: RunExperiments): object {
  const unfinished = jobs.filter(({ state }: ExperimentJob) => state !== "done");
  return { jobs: unfinished, experiments: experiments.toReversed().map(resultLine), erased };
}

function resultLine({ id, by, result }: StoredExperiment): object {
  const { sentence, event, model, gaps, spent, stopped } = result;
  const details =
    "change" in result
      ? { verdict: result.verdict }
      : {
          sources: result.sources.map((source) => ({
            source: source.name,
            verdict: verdictWords(source, result.sources),
            without: triesWords(source.without),
            passages: source.passages.map(({ text }) => text),
          })),
        };
  const limits = gaps.map(({ message }) => message);
  const conclusive = isSettled(result);
  return {
    id,
    event,
    sentence,
    conclusive,
    ...details,
    model,
    limits,
    spent: spendWords(spent),
    stopped,
    by: callerName(by),
  };
}
