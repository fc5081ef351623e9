import type { Command } from "commander";
import { blameStory } from "../stories/blame.ts";
import { openSubject, type SubjectOptions, show, subjectCommand } from "../subject.ts";

export function blameCommand(): Command {
  return subjectCommand("blame")
    .description("find where a failed run began to go wrong")
    .action(async (name: string, options: SubjectOptions) => {
      const subject = await openSubject(name, options);
      const report = await subject.ask({ ask: "report" });
      const { run, attribution, events, gaps } = report;
      await show({ run, attribution, events, gaps }, () => blameStory(report, subject), options);
    });
}
