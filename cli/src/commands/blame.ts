import { InputError } from "@headwater/model";
import type { Command } from "commander";
import { askJudge, type Judge } from "../judge.ts";
import { notEmpty, serverUrl, setting } from "../options/common.ts";
import { blameStory, opinionStory } from "../stories/blame.ts";
import { openSubject, type SubjectOptions, show, subjectCommand } from "../subject.ts";

interface BlameOptions extends SubjectOptions {
  judge?: boolean;
  judgeUrl?: string;
  judgeModel?: string;
}

export function blameCommand(): Command {
  return subjectCommand("blame")
    .description("find where a failed run began to go wrong")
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
    .action(async (name: string, options: BlameOptions) => {
      const judge = judgeOf(options);
      const subject = await openSubject(name, options);
      const report = await subject.ask("report", {});
      const { run, attribution, events, gaps } = report;
      const asked = judge && attribution ? askJudge(judge, await subject.ask("brief", {}), events) : undefined;
      // The evidence is shown even if the judge fails.
      const opinion = await asked?.catch(() => undefined);
      await show(
        { run, attribution, judge: opinion, events, gaps },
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
