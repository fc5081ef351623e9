import { analyze } from "@headwater/analyzer";
import { type Diff, InputError } from "@headwater/model";
import { type Command, Option } from "commander";
import { askServer } from "../client.ts";
import { pickRun, readRunsOf } from "../files/trace-files.ts";
import { allOption, limitsOf, serverCommand, withLimits } from "../options/common.ts";
import { diffStory } from "../stories/diff.ts";
import { analyzeOptionsOf, namesFile, type SubjectOptions, show } from "../subject.ts";

interface DiffOptions extends SubjectOptions {
  runA?: string;
  runB?: string;
}

export function diffCommand(): Command {
  const command = serverCommand("diff")
    .description("set two runs side by side, and find where they part")
    .argument("<a>", "a run's id on the server, or a trace file or folder")
    .argument("[b]", "another of the same sort; leave it out to compare two runs of one file")
    .option("--run-a <index|id>", "which run is A, in a file or folder of several; the first is 0")
    .option("--run-b <index|id>", "which run is B")
    .addOption(new Option("--policy <file>", "a YAML policy, for what it says of effects"))
    .addOption(allOption())
    .action(async (a: string, b: string | undefined, options: DiffOptions) => {
      if (b === undefined && (options.runA === undefined || options.runB === undefined))
        throw new InputError("Name two runs or two files, or one file with --run-a and --run-b.");
      if (namesFile(a) !== namesFile(b ?? a))
        throw new InputError("One is a file and the other is not. Import the file, and name both runs by id.");
      const diff = await (namesFile(a) ? diffFiles : diffOnServer)(a, b ?? a, options);
      await show(diff, () => diffStory(diff, { all: Boolean(options.all) }), options);
    });
  return withLimits(command, ["valueBytes", "valueDepth", "events"]);
}

async function diffFiles(a: string, b: string, options: DiffOptions): Promise<Diff> {
  const settings = await analyzeOptionsOf(options);
  const inA = await readRunsOf(a, limitsOf(options));
  const inB = b === a ? inA : await readRunsOf(b, limitsOf(options));
  const [first, second] = [pickRun(a, inA, options.runA, "--run-a"), pickRun(b, inB, options.runB, "--run-b")].map(
    ({ id, records }) => analyze(id, records, settings),
  );
  return first.diff(second.outline());
}

function diffOnServer(a: string, b: string, { url, runA, runB, policy }: DiffOptions): Promise<Diff> {
  if (runA !== undefined || runB !== undefined || policy)
    throw new InputError(`--run-a, --run-b and --policy are for files, and there is no file "${a}".`);
  if (a === "" || b === "") throw new InputError('"" names no run and no file.');
  return askServer(url)("diff", { run: a, other: b });
}
