import { type Attribution, type BlameQuery, runAndEvent } from "@headwater/model";
import type { Command } from "commander";
import { analyzeFileRun, askAnalysis } from "../files/file-analysis.ts";
import { type LocalJudge, type LocalJudgeFlags, localJudge, reviewed, withLocalJudge } from "../judge/local-judge.ts";
import { storedRun } from "../judge/stored-run.ts";
import { limitsOf } from "../options/common.ts";
import { blameStory, opinionStory } from "../stories/blame.ts";
import {
  type AskedRun,
  analyzeOptionsOf,
  namesFile,
  openSubject,
  type SubjectOptions,
  show,
  subjectCommand,
} from "../subject.ts";

interface BlameOptions extends SubjectOptions, LocalJudgeFlags {
  finding?: string;
}

/** What the judge said of the cause. */
export interface Opinion {
  model: string;
  /** Null if it named none. */
  event: string | null;
  reason: string;
}

export function blameCommand(): Command {
  return withLocalJudge(subjectCommand("blame"))
    .description("find where a failure, a finding or a step began to go wrong")
    .argument("[event]", "a step's number, name or id (default: the failure, or else the worst finding)")
    .option("--finding <rule>", "explain the finding of this rule, such as steered-effect")
    .option("--judge", "also send the run to the judge; the step that it names leads the suspects")
    .action(async (name: string, given: string | undefined, options: BlameOptions) => {
      const named = runAndEvent(name, given);
      const isFile = namesFile(named.run);
      const judge = options.judge && (await localJudge(options, { ofStoredRuns: !isFile }));
      const query = { event: named.event, finding: options.finding, failed: options.failed };
      const subject = await openSubject(named.run, { ...options, failed: options.failed && isFile });
      const asked = judge ? askJudge(judge, subject, named.run, query, options) : undefined;
      // The evidence is shown even if the judge fails.
      const judged = await asked?.catch(() => undefined);
      const { ask } = judged && isFile ? judged : subject;
      const { attribution, acrossRuns } = judged?.attribution?.judgedBy
        ? { ...judged, acrossRuns: undefined }
        : await ask("blame", query);
      const report = { ...(await ask("report", {})), attribution, acrossRuns };
      const { run, events, gaps } = report;
      await show(
        { run, attribution, acrossRuns, judge: judged?.opinion, events, gaps },
        () => [...blameStory(report, subject), ...opinionStory(judged?.opinion)],
        options,
      );
      await asked;
    });
}

async function askJudge(
  judge: LocalJudge,
  { inFile }: AskedRun,
  name: string,
  query: BlameQuery,
  options: BlameOptions,
): Promise<{ attribution: Attribution | null; opinion: Opinion; ask: AskedRun["ask"] }> {
  const settings = await analyzeOptionsOf(options);
  const { run, claims } = await reviewed(
    judge,
    inFile ?? (await storedRun(options.url, name, limitsOf(options))),
    settings,
    query,
  );
  const analysis = analyzeFileRun(run, settings);
  const attribution = analysis.blame(query);
  const reason = (claims.cause ?? claims.faults[0])?.reason ?? "It found no step at fault.";
  const event = attribution?.judgedBy ? attribution.suspects[0].event : null;
  return { attribution, opinion: { model: judge.judge.model, event, reason }, ask: askAnalysis(analysis) };
}
