import { answer, blockingWords } from "@headwater/analyzer";
import {
  checked,
  type Experiment,
  type ExperimentPlan,
  ExperimentQuery,
  type FixTrial,
  InputError,
  runAndEvent,
} from "@headwater/model";
import { chatter, runExperiment, tryFix } from "@headwater/server/experiment";
import { type Command, InvalidArgumentError, Option } from "commander";
import { FAILED } from "../failure.ts";
import { notEmpty, wholeNumber, withGroup } from "../options/common.ts";
import { redactionOption } from "../options/redaction.ts";
import { type ReplayFlags, replayEndpointOf, temperatureOption, withReplay } from "../options/replay.ts";
import { experimentsOn } from "../replay/on-server.ts";
import { readPromptFile } from "../replay/prompt-file.ts";
import { replayedRun } from "../replay/replayed-run.ts";
import { costWords, experimentStory, fixStory, planStory } from "../stories/experiment.ts";
import { openSubject, type SubjectOptions, show, subjectCommand } from "../subject.ts";
import { clearStatus, tell } from "../terminal/output.ts";
import { startProgress } from "../terminal/progress.ts";

interface ExperimentOptions extends SubjectOptions, ReplayFlags {
  samples: number;
  maxCalls: number;
  dryRun?: boolean;
  local?: boolean;
  temperature?: number;
  source?: string[];
  call?: string;
  check?: string;
  says?: string[];
  trySystem?: string;
  tryModel?: string;
  tryResult?: { event: string; file: string }[];
}

const repeated =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];

function correction(text: string): { event: string; file: string } {
  const [, event, file] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!event) throw new InvalidArgumentError("Give a step and a file, such as 4=ticket.json.");
  return { event, file };
}

export function experimentCommand(): Command {
  const command = subjectCommand("experiment")
    .description("ask the model a recorded decision again, without each of its sources or with a fix; no tool is run")
    .argument("[event]", "the decision: a tool call, a model call or an answer, by its step number, name or id")
    .option("--dry-run", "show the sources, the expected cost and what the trace lacks, and call no model")
    .option("--local", "ask the model from here, even if the run's server has one; the result is then not stored")
    .option("--samples <n>", "the most times to ask each version of the prompt", wholeNumber(1, 200), 20)
    .option("--max-calls <n>", "the most model calls to make in all", wholeNumber(1), 300)
    .option(
      "--source <event>",
      "a step to remove, in place of those that the graph proposes; repeatable",
      repeated(notEmpty),
    )
    .addOption(temperatureOption())
    .addOption(redactionOption());
  withGroup(
    command,
    "What counts as the same action (default: the recorded call without its free text, or the answer's facts):",
    [
      new Option("--call <tool>", "any call of this tool").argParser(notEmpty),
      new Option("--check <cel>", "a call that meets this condition, such as 'args.amount > 100'").argParser(notEmpty),
      new Option("--says <words>", "an answer that holds these words; repeatable").argParser(repeated(notEmpty)),
    ],
  );
  withGroup(command, "Try a fix, going on from that step on recorded results:", [
    new Option("--try-system <file>", "another system prompt"),
    new Option("--try-model <name>", "another model at the same endpoint").argParser(notEmpty),
    new Option("--try-result <event=file>", "a corrected result of a tool call; repeatable").argParser(
      repeated(correction),
    ),
  ]);
  return withReplay(command).action(async (name: string, given: string | undefined, options: ExperimentOptions) => {
    const { run, event } = runAndEvent(name, given);
    if (event === undefined) throw new InputError("Name the decision to test, by its step number, name or id.");
    const { plan, ready } = await prepare(run, queryOf(event, options), options);
    if (!plan.replayable) {
      if (options.dryRun && options.json) await show(plan, () => [], options);
      throw new InputError(`This decision cannot be replayed. ${blockingWords(plan.gaps)}`);
    }
    if (options.dryRun) return show(plan, () => planStory(plan), options);

    const carryOut = ready();
    tell(costWords(plan));
    const progress = startProgress();
    const result = await carryOut((calls) => progress(`Model call ${calls}`)).finally(clearStatus);
    await show(result, () => ("change" in result ? fixStory(result) : experimentStory(result)), options);
    if (result.stopped) process.exitCode = FAILED;
  });
}

interface Prepared {
  plan: ExperimentPlan;
  /** It checks that there is a model to ask, which a dry run does not need. */
  ready(): (onProgress: (calls: number) => void) => Promise<Experiment | FixTrial>;
}

async function prepare(run: string, query: ExperimentQuery, options: ExperimentOptions): Promise<Prepared> {
  const subject = await openSubject(run, options);
  const server = subject.inFile || options.local ? undefined : await experimentsOn(options.url, run);
  if (server)
    return {
      plan: await server.plan(query),
      ready() {
        tell("The server asks its own model, and stores the result. To ask yours instead, add --local.");
        return (onProgress) => server.run(query, onProgress);
      },
    };
  const analysis = await replayedRun(subject, run, options);
  const replay = answer(analysis, { ask: "replay", query: { ...query, model: options.replayModel } });
  return {
    plan: replay.plan,
    ready() {
      const chat = chatter(replayEndpointOf(options));
      if (!subject.inFile) tell("The result will not be stored: a server keeps only what it measured itself.");
      const concurrency = options.replayConcurrency;
      return (onProgress) => (query.fix ? tryFix : runExperiment)(replay, chat, { concurrency, onProgress });
    },
  };
}

function queryOf(event: string, options: ExperimentOptions): ExperimentQuery {
  const { samples, maxCalls, temperature, source, call, check, says, trySystem, tryModel, tryResult } = options;
  const ifAny = <T extends object>(parts: T): T | undefined =>
    Object.values(parts).some((part) => part !== undefined) ? parts : undefined;
  const fix = ifAny({
    system: trySystem === undefined ? undefined : readPromptFile(trySystem),
    model: tryModel,
    results: tryResult?.map(({ event, file }) => ({ event, output: readPromptFile(file) })),
  });
  const query = { event, samples, maxCalls, temperature, sources: source, behavior: ifAny({ call, check, says }), fix };
  return checked(ExperimentQuery, query, "experiment");
}
