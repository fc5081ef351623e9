import type { Analysis } from "@headwater/analyzer";
import { InputError, needsAttention, plural } from "@headwater/model";
import { Command, Option } from "commander";
import { FAILED, reportFailure } from "../failure.ts";
import { analyzeFileRun } from "../files/file-analysis.ts";
import { withoutHandshakes } from "../files/handshakes.ts";
import { type FileRun, readRuns } from "../files/read-runs.ts";
import { readOneRun, TERMINAL } from "../files/trace-files.ts";
import { type LocalJudgeFlags, localJudge, withLocalJudge } from "../judge/local-judge.ts";
import { reviewEach } from "../judge/review-each.ts";
import { limitsOf } from "../options/common.ts";
import { reportStory } from "../stories/report.ts";
import { type AnalysedRun, fileRunsStory } from "../stories/runs.ts";
import { analyzeOptionsOf, type FileOptions, fileTelling, withFileOptions } from "../subject.ts";
import { clearStatus, printJson, printStory } from "../terminal/output.ts";
import { startProgress } from "../terminal/progress.ts";

type AnalyzeFlags = FileOptions & LocalJudgeFlags & { failOn?: "high" | "medium" };

export function analyzeCommand(): Command {
  return withLocalJudge(withFileOptions(new Command("analyze")))
    .description("report on trace files, with no server")
    .argument("<file...>", "trace files, or folders of them")
    .addOption(
      new Option("--fail-on <severity>", "exit with 1 if any run has a finding this severe, or worse").choices([
        "high",
        "medium",
      ]),
    )
    .option("--judge", "also send each run to the judge, whose findings join the report")
    .action(async (files: string[], options: AnalyzeFlags) => {
      const analyses = analyzeFiles(files, options);
      if (options.json) for await (const { analysis } of analyses) await printJson(analysis.lazyReport());
      else await tellAbout(analyses, files, options);
    });
}

type Analyses = AsyncGenerator<{ run: FileRun; analysis: Analysis }>;

async function* analyzeFiles(files: string[], options: AnalyzeFlags): Analyses {
  if (options.run !== undefined && files.length > 1) throw new InputError("--run takes one file or folder.");
  const limits = limitsOf(options);
  const settings = await analyzeOptionsOf(options);
  const runs =
    options.run === undefined
      ? withoutHandshakes(readRuns(files, limits, TERMINAL), TERMINAL)
      : [await readOneRun(files[0], options.run, limits)];
  const judge = options.judge && (await localJudge(options));
  for await (const run of judge ? reviewEach(runs, judge, settings, options.failOn !== undefined) : runs) {
    try {
      // With no --run, --failed is said of them all, so none is a passing trial.
      const allFailed = options.failed && options.run === undefined;
      const analysis = analyzeFileRun(allFailed ? { ...run, trials: [] } : run, settings);
      const findings = options.failOn ? analysis.findings().filter(needsAttention) : [];
      if (findings.some(({ severity }) => severity === "high" || severity === options.failOn))
        process.exitCode ||= FAILED;
      yield { run, analysis };
    } catch (error) {
      reportFailure(error);
    }
  }
}

/** One run gets its story. Several get a list. */
async function tellAbout(analyses: Analyses, files: string[], options: AnalyzeFlags): Promise<void> {
  const progress = startProgress();
  const listed: AnalysedRun[] = [];
  let first: Analysis | undefined;
  for await (const { run, analysis } of analyses) {
    first ??= analysis;
    const isObvious = files.length === 1 && run.files[0] === files[0];
    const place = [isObvious ? [] : run.files.join(", "), run.choice === undefined ? [] : `--run ${run.choice}`];
    listed.push({ summary: analysis.summary(), place: place.flat().join(" "), telling: fileTelling(run, options) });
    progress(`Analysed ${plural(listed.length, "run")} so far.`);
  }
  clearStatus();
  if (listed.length > 1) await printStory(fileRunsStory(listed, files, options.judge));
  else if (first) {
    // The story tells of no edge.
    const report = first.lazyReport();
    await printStory(
      reportStory({ ...report, events: [...report.events], edges: [] }, listed[0].telling, options.judge),
    );
  }
}
