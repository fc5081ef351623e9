// The run that a command is about. In a file or on a server, it takes the same questions and gives the same answers.
import { existsSync } from "node:fs";
import { type AnalyzeOptions, type Ask, CheckedPolicy, type QUESTIONS } from "@headwater/analyzer";
import { InputError, looksLikePath, TRACE_FILE_NAME } from "@headwater/model";
import { Command, Option } from "commander";
import { askServer, runLink } from "./client.ts";
import { analyzeFileRun, askAnalysis } from "./files/file-analysis.ts";
import { STANDARD_INPUT } from "./files/file-bytes.ts";
import type { FileRun } from "./files/read-runs.ts";
import { readOneRun } from "./files/trace-files.ts";
import { readYamlFile } from "./files/yaml-file.ts";
import {
  allOption,
  jsonOption,
  type LimitOptions,
  limitsOf,
  urlFlags,
  urlOption,
  withLimits,
} from "./options/common.ts";
import type { Telling } from "./stories/parts.ts";
import { commandLine } from "./terminal/command-line.ts";
import { printJson, printStory } from "./terminal/output.ts";
import type { Story } from "./terminal/story.ts";

export interface AskedRun extends Telling {
  ask: Ask<typeof QUESTIONS>;
  /** Absent for a run on a server. */
  inFile?: FileRun;
}

export interface FileOptions extends LimitOptions {
  run?: string;
  failed?: boolean;
  policy?: string;
  json?: boolean;
  all?: boolean;
}

export interface SubjectOptions extends FileOptions {
  url: string;
}

export function withFileOptions(command: Command): Command {
  return withRunOptions(command.addOption(jsonOption()).addOption(allOption()));
}

function withRunOptions(command: Command): Command {
  command
    .addOption(new Option("--run <index|id>", "which run, in a file or folder of several; the first is 0"))
    .addOption(
      new Option(
        "--failed",
        "the outcome was wrong, though nothing raised an error (for a file; blame also takes a stored run)",
      ),
    )
    .addOption(new Option("--policy <file>", "a YAML policy to hold a file's runs to"));
  return withLimits(command, ["valueBytes", "valueDepth", "events"]);
}

export function subjectCommand(name: string): Command {
  return withSubject(new Command(name).addOption(jsonOption()).addOption(allOption()));
}

export function withSubject(command: Command): Command {
  return withRunOptions(command)
    .argument(
      "<run|file>",
      "a run's id on the server, or the start of a UUID or hex id; or a trace file or folder, or - for standard input",
    )
    .addOption(urlOption());
}

export async function openSubject(name: string, options: SubjectOptions): Promise<AskedRun> {
  if (TRACE_FILE_NAME.test(name) && !/[\\/]/.test(name) && !existsSync(name))
    throw new InputError(
      `${name}: there is no such file. For a run of that id, give a trace id, as \`headwater runs\` shows.`,
    );
  if (namesFile(name)) return fileSubject(await readOneRun(name, options.run, limitsOf(options)), options);
  checkRunName(name, options);
  return serverSubject(name, options);
}

/** For a name that is not a file's. */
export function checkRunName(name: string, options: FileOptions): void {
  if (options.run !== undefined || options.failed || options.policy)
    throw new InputError(`--run, --failed and --policy are for files, and there is no file "${name}".`);
  if (name === "") throw new InputError(`"${name}" names no run and no file.`);
}

export function show(json: unknown, story: () => Story, options: { json?: boolean }): Promise<void> {
  return options.json ? printJson(json) : printStory(story());
}

/** A mistyped file name should be told as that, and not as a run that the server lacks. */
export function namesFile(name: string): boolean {
  return name === STANDARD_INPUT || looksLikePath(name) || existsSync(name);
}

export async function analyzeOptionsOf({ failed, maxEvents, policy }: FileOptions): Promise<AnalyzeOptions> {
  return { failed, maxEvents, policies: policy === undefined ? [] : await readYamlFile(policy, CheckedPolicy) };
}

async function fileSubject(run: FileRun, options: FileOptions): Promise<AskedRun> {
  const settings = await analyzeOptionsOf(options);
  // Not before it is asked, since a command that calls a model analyses the run in its own way.
  let answer: AskedRun["ask"] | undefined;
  const ask: AskedRun["ask"] = async (name, query) => {
    answer ??= askAnalysis(analyzeFileRun(run, settings));
    return answer(name, query);
  };
  return { ...fileTelling(run, options), ask, inFile: run };
}

export function fileTelling({ id, files, choice }: Omit<FileRun, "records">, options: FileOptions): Telling {
  const flags = [
    ...(choice === undefined ? [] : ["--run", choice]),
    ...(options.failed ? ["--failed"] : []),
    ...(options.policy ? ["--policy", options.policy] : []),
  ];
  return {
    all: Boolean(options.all),
    // These commands read one file, so a run that is spread over several has to be asked about on a server.
    command: (name, ...operands) =>
      files.length === 1
        ? commandLine(name, [files[0], ...operands], flags)
        : `${commandLine("import", files)} && ${commandLine(name, [id, ...operands])}`,
  };
}

function serverSubject(id: string, { url, all }: SubjectOptions): AskedRun {
  return {
    all: Boolean(all),
    link: runLink(url, id),
    command: (name, ...operands) => commandLine(name, [id, ...operands], urlFlags(url)),
    ask: (name, input) => askServer(url)(name, { ...(input as object), run: id } as never),
  };
}
