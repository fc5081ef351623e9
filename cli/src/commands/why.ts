import { NotFoundError, runAndEvent } from "@headwater/model";
import type { Command } from "commander";
import { fileHistoryStory } from "../stories/file-history.ts";
import { whyStory } from "../stories/why.ts";
import { openSubject, type SubjectOptions, show, subjectCommand } from "../subject.ts";

export function whyCommand(): Command {
  return subjectCommand("why")
    .description("explain why a step happened, and where its values came from, or which edits wrote a file")
    .argument(
      "[event]",
      "a step's number, name or id, or a file's PATH[:LINE] (default: the last effect, or else the last step)",
    )
    .action(async (name: string, given: string | undefined, options: SubjectOptions) => {
      const { run, event } = runAndEvent(name, given);
      const subject = await openSubject(run, options);
      try {
        const why = await subject.ask("why", { event });
        await show(why, () => whyStory(why, subject), options);
      } catch (noEvent) {
        if (!(noEvent instanceof NotFoundError) || !event) throw noEvent;
        const history = await subject.ask("fileHistory", { file: event }).catch((noFile) => {
          throw noFile instanceof NotFoundError && !/[./\\]/.test(event) ? noEvent : noFile;
        });
        await show(history, () => fileHistoryStory(history, subject), options);
      }
    });
}
