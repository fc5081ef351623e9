import { InputError, runAndEvent } from "@headwater/model";
import type { Command } from "commander";
import { askJudge, type Judge } from "../judge.ts";
import { notEmpty, serverUrl, setting } from "../options/common.ts";
import { blameStory, opinionStory } from "../stories/blame.ts";
import { namesFile, openSubject, type SubjectOptions, show, subjectCommand } from "../subject.ts";

interface BlameOptions extends SubjectOptions {
  finding?: string;
  judge?: boolean;
  judgeUrl?: string;
  judgeModel?: string;
}

export function blameCommand(): Command {
  return subjectCommand("blame")
    .description("find where a failure, a finding or a step began to go wrong")
    .argument("[event]", "a step's number, name or id (default: the failure, or else the worst finding)")
    .option("--finding <rule>", "explain the finding of this rule, such as steered-effect")
    .option("--judge", "also send the run's steps to a language model, for its opinion")
    .addOption(
      setting(
        "--judge-url <url>",
        "an OpenAI-compatible base URL; its key is read from HEADWATER_JUDGE_KEY",
        serverUrl,
        undefined,
      ),
    )
    .addOption(setting("--judge-model <name>", "the model to ask", notEmpty, undefined))
    .action(async (name: string, given: string | undefined, options: BlameOptions) => {
      const judge = judgeOf(options);
      const named = runAndEvent(name, given);
      const query = { event: named.event, finding: options.finding, failed: options.failed };
      const subject = await openSubject(named.run, { ...options, failed: options.failed && namesFile(named.run) });
      const { attribution, acrossRuns } = await subject.ask("blame", query);
      const report = { ...(await subject.ask("report", {})), attribution, acrossRuns };
      const { run, events, gaps } = report;
      const asked = judge && attribution ? askJudge(judge, await subject.ask("brief", query), events) : undefined;
      // The evidence is shown even if the judge fails.
      const opinion = await asked?.catch(() => undefined);
      await show(
        { run, attribution, acrossRuns, judge: opinion, events, gaps },
        () => [...blameStory(report, subject), ...opinionStory(opinion, events)],
        options,
      );
      await asked;
    });
}

function judgeOf({ judge, judgeUrl, judgeModel }: BlameOptions): Judge | undefined {
  if (!judge) return undefined;
  if (!judgeUrl || !judgeModel)
    throw new InputError(
      "--judge needs --judge-url and --judge-model, or HEADWATER_JUDGE_URL and HEADWATER_JUDGE_MODEL.",
    );
  return { url: judgeUrl, model: judgeModel, key: process.env.HEADWATER_JUDGE_KEY };
}
