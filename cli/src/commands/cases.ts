import { answer } from "@headwater/analyzer";
import {
  type CaseQuery,
  type Cases,
  InputError,
  NotFoundError,
  oneLine,
  plural,
  runAndEvent,
  traceIdOf,
} from "@headwater/model";
import { Command, Option } from "commander";
import { askServer } from "../client.ts";
import { writeOut } from "../files/out-file.ts";
import { jsonOption, notEmpty, wholeNumber } from "../options/common.ts";
import { redactionOption } from "../options/redaction.ts";
import { readCases, saveCase } from "../replay/case-files.ts";
import { exportedCase } from "../replay/formats.ts";
import { replayedRun } from "../replay/replayed-run.ts";
import { openSubject, type SubjectOptions, withSubject } from "../subject.ts";
import { safeJson } from "../terminal/clean.ts";
import { printJson, printStory, tell } from "../terminal/output.ts";

interface SaveOptions extends SubjectOptions {
  finding?: string;
  incident?: string;
  limit: number;
  out: string;
}

export function casesCommand(): Command {
  const save = withSubject(new Command("save").addOption(jsonOption()));
  // An incident takes the place of a run.
  save.registeredArguments[0].argOptional();
  save
    .description("save a case for each finding of a run or an incident, or for one step, as a YAML file")
    .argument("[event]", "a step that must not happen again (default: each with a finding of high or medium severity)")
    .option("--finding <rule>", "only the findings of this rule or check", notEmpty)
    .addOption(
      new Option("--incident <id>", "in place of a run: the newest runs of this incident on the server")
        .argParser(notEmpty)
        .conflicts("finding"),
    )
    .option("--limit <n>", "how many of the incident's runs to take", wholeNumber(1, 1000), 20)
    .option("--out <folder>", "where to save them; a file that is there is left as it is", notEmpty, "cases")
    .addOption(redactionOption())
    .action(async (name: string | undefined, event: string | undefined, options: SaveOptions) => {
      if ((name === undefined) === (options.incident === undefined))
        throw new InputError("Name a run or a file, or else give --incident.");
      const found = name === undefined ? await ofIncident(options) : [await ofRun(name, event, options)];
      const [cases, skipped] = [found.flatMap((one) => one.cases), found.flatMap((one) => one.skipped)];
      if (cases.length === 0) throw new InputError(`No case was saved. ${[...new Set(skipped)].slice(0, 3).join(" ")}`);
      for (const reason of skipped) tell(`Skipped: ${reason}`);
      const files = [];
      for (const saved of cases) files.push({ ...(await saveCase(options.out, saved)), name: saved.name });
      if (options.json) return printJson({ cases: files, skipped });
      await printStory([files.map(({ file, isNew }) => ({ text: `${isNew ? "Saved" : "Already saved:"} ${file}` }))]);
    });

  const exporting = new Command("export")
    .description(
      "write cases as JSON Lines, with messages and tools in OpenAI's chat format, for other evaluation tools",
    )
    .argument("<path...>", "case files, or folders of them")
    .option("--out <file>", "where to write (default: standard output)")
    .action(async (paths: string[], { out }: { out?: string }) => {
      const cases = await readCases(paths);
      await writeOut(out, cases.map(({ saved }) => `${safeJson(exportedCase(saved))}\n`).join(""));
    });

  return new Command("cases")
    .description("save recorded decisions as cases for `headwater test`, or export them")
    .addCommand(save)
    .addCommand(exporting);
}

async function ofRun(name: string, given: string | undefined, options: SaveOptions): Promise<Cases> {
  const { run, event } = runAndEvent(name, given);
  const query: CaseQuery = { event, finding: options.finding };
  const subject = await openSubject(run, options);
  return subject.inFile
    ? answer(await replayedRun(subject, run, options), { ask: "cases", query })
    : subject.ask("cases", query);
}

/** Of each run, only the steps that put it in this incident. */
async function ofIncident({ url, incident, limit }: SaveOptions): Promise<Cases[]> {
  const ask = askServer(url);
  const { incidents } = await ask("incidents", { incident, limit: 1000 });
  const [example] = incidents.find(({ id }) => id === incident)?.examples ?? [];
  if (!example)
    throw new InputError(
      `No incident with a known cause has the id "${oneLine(`${incident}`, 80)}". \`headwater incidents\` lists them.`,
    );
  const { runs, total } = await ask("runs", { incident, limit });
  if (total > runs.length) tell(`Taking the newest ${plural(runs.length, "run")} of ${total}; --limit takes more.`);
  const finding = example.finding?.check ?? example.finding?.rule;
  const found: Cases[] = [];
  for (const run of runs.map(traceIdOf)) {
    const event = finding ? undefined : (await ask("blame", { run })).attribution?.suspects[0]?.event;
    const cases = await ask("cases", { run, event, finding }).catch((error) => {
      if (error instanceof NotFoundError) return { cases: [], skipped: [error.message] };
      throw error;
    });
    found.push(cases);
  }
  return found;
}
