import { EventKind, InputError, runAndEvent, SliceFormat, SliceQuery } from "@headwater/model";
import { type Command, Option } from "commander";
import { readYamlFile } from "../files/yaml-file.ts";
import { fraction, wholeNumber } from "../options/common.ts";
import { sliceStory } from "../stories/slice.ts";
import { openSubject, type SubjectOptions, show, subjectCommand } from "../subject.ts";
import { printText } from "../terminal/output.ts";

type SliceOptions = SubjectOptions & SliceQuery & { from?: string; query?: string; format?: SliceFormat };

type Parser = (text: string, earlier: unknown) => unknown;

const repeated: Parser = (value, earlier = []) => [earlier, value].flat();

const SELECTORS: [flags: string, description: string, parse?: Parser][] = [
  ["--since <time>", "started at or after: ISO, a date, or 2h before the run's end"],
  ["--until <time>", "started before"],
  ["--goal <name>", "served this goal"],
  ["--task <name>", "belongs to this task"],
  ["--round <n>", "in this round", wholeNumber(1)],
  ["--attempt <n>", "in this try at its task", wholeNumber(1)],
  ["--loop <n>", "in this loop", wholeNumber(1)],
  ["--inside <event>", "inside this container or delegating call"],
  ["--tag <tag>", "has this tag (repeat for any of several)", repeated],
  ["--kind <kind>", "is of this kind (likewise)", repeated],
  ["--tool <name>", "calls this tool (likewise)", repeated],
  ["--text <text>", "holds this text"],
  ["--authority <name>", "covered by this lease, approval, intent or scope"],
  ["--resource <id>", "read or wrote this, or spent budget:UNIT"],
  ["--subject <name>", "done, approved or suffered by this person or agent"],
  ["--without <event>", "would be missing or different without this step"],
];

export function sliceCommand(): Command {
  return withQueryOptions(subjectCommand("slice"))
    .description("list the steps that led to a step, or that meet a query")
    .argument("[event]", "a step's number, name or id (with no query: the failure, or else the last effect)")
    .option("--from <event>", "only the paths from this earlier step")
    .action((name: string, given: string | undefined, options: SliceOptions) => {
      const { run, event } = runAndEvent(name, given);
      return showSlice(run, { ...options, causes: event, impact: options.from });
    });
}

export function impactCommand(): Command {
  return withQueryOptions(subjectCommand("impact"))
    .description("list the steps that a step led to")
    .argument("<event>", "a step's number, name or id")
    .action((name: string, impact: string, options: SliceOptions) => showSlice(name, { ...options, impact }));
}

function withQueryOptions(command: Command): Command {
  command
    .option("--context", "also follow what a model merely saw")
    .option("--declared-only", "leave out inferred dependencies")
    .option("--min-confidence <0..1>", "leave out dependencies that are less sure than this", fraction)
    .option("--query <file>", "a query in JSON or YAML; flags add to it")
    .addOption(
      new Option("--format <format>", "export the slice as a graph").choices(SliceFormat.options).conflicts("json"),
    );
  for (const [flags, description, parse] of SELECTORS) {
    const option = new Option(flags, description).helpGroup(
      "Only steps that meet all of these (* stands for any text):",
    );
    command.addOption(parse ? option.argParser(parse) : option);
  }
  return command;
}

async function showSlice(name: string, options: SliceOptions): Promise<void> {
  const query = await queryOf(options);
  const subject = await openSubject(name, options);
  const slice = await subject.ask("slice", query);
  if (!options.format) return show(slice, () => sliceStory(slice, subject), options);
  const { exportSlice } = await import("@headwater/analyzer/export");
  await printText(exportSlice(slice, options.format));
}

async function queryOf(options: SliceOptions): Promise<SliceQuery> {
  const [written, ...others] = options.query === undefined ? [] : await readYamlFile(options.query, SliceQuery);
  if (others.length > 0) throw new InputError(`${options.query} holds several queries. Give one.`);
  const flags = Object.entries(options).filter(([field, value]) => field in SliceQuery.shape && value !== undefined);
  const query = SliceQuery.safeParse({ ...written, ...Object.fromEntries(flags) });
  // The other flags are checked as they are read.
  if (!query.success) throw new InputError(`--kind takes ${EventKind.options.join(", ")}.`);
  return query.data;
}
