import { eventParts, eventTitle } from "@headwater/model";
import type { Command } from "commander";
import { showStory } from "../stories/show.ts";
import { openSubject, type SubjectOptions, show, subjectCommand } from "../subject.ts";

export function showCommand(): Command {
  return subjectCommand("show")
    .description("show what went wrong in a run, with the evidence, and list its steps")
    .action(async (name: string, options: SubjectOptions) => {
      const subject = await openSubject(name, options);
      const [diagnosis, report] = await Promise.all([subject.ask("diagnosis", {}), subject.ask("report", {})]);
      const { run, usage, findings, gaps, events } = report;
      const inOrder = events.filter(({ step }) => step !== undefined).sort((a, b) => (a.step ?? 0) - (b.step ?? 0));
      const steps = inOrder.map((event) => {
        const { id, step, kind, status, effect = false } = event;
        const [text, result] = eventParts(event);
        return { id, step, kind, status, effect, title: eventTitle(event), text, result };
      });
      await show(
        { run, usage, diagnosis, findings, gaps, steps },
        () => showStory(report, diagnosis, inOrder, subject),
        options,
      );
    });
}
