import { runAndEvent } from "@headwater/model";
import type { Command } from "commander";
import { whyStory } from "../stories/why.ts";
import { openSubject, type SubjectOptions, show, subjectCommand } from "../subject.ts";

export function whyCommand(): Command {
  return subjectCommand("why")
    .description("explain why a step happened, and where its values came from")
    .argument("[event]", "a step's number, name or id (default: the last effect, or else the last step)")
    .action(async (name: string, given: string | undefined, options: SubjectOptions) => {
      const { run, event } = runAndEvent(name, given);
      const subject = await openSubject(run, options);
      const why = await subject.ask("why", { event });
      await show(why, () => whyStory(why, subject), options);
    });
}
