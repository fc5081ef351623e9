import {
  ApprovalStanding,
  EventKind,
  EventStatus,
  type FoundStep,
  STEP_CSV_HEADER,
  type StepPage,
  type StepSearch,
  stepCsvRow,
  unseenRunsCsv,
  unseenRunsGaps,
} from "@headwater/model";
import { type Command, Option } from "commander";
import { askServer } from "../client.ts";
import { type ServerFlags, wholeNumber } from "../options/common.ts";
import { searchCommand, suggestAt } from "../options/search.ts";
import { pagesOf, totalAfter } from "../pages.ts";
import { stepsStory } from "../stories/search.ts";
import { printJson, printStory, printText, tell } from "../terminal/output.ts";

type StepsOptions = StepSearch & ServerFlags & { limit?: number; csv?: boolean; effects?: boolean };

const FILTERS = {
  "--run <run>": "only this run's steps",
  "--tool <name>": "only calls of this tool; * stands for any text",
  "--resource <id>": "only steps that read or wrote this file, record or URL",
  "--text <text>": "only steps with this in their message, arguments or result",
};

export function stepsCommand(): Command {
  return searchCommand("steps", FILTERS)
    .description("search steps across runs, or list their effects")
    .option("--effects", "only steps with side effects")
    .option("--unauthorized", "only effects that lacked a proper approval or a live permission")
    .addOption(new Option("--approval <state>", "only effects with this approval").choices(ApprovalStanding.options))
    .addOption(new Option("--kind <kind>", "only steps of this kind").choices(EventKind.options))
    .addOption(new Option("--status <status>", "only steps with this status").choices(EventStatus.options))
    .addOption(new Option("--csv", "print CSV, for a spreadsheet").conflicts("json"))
    .option("--limit <n>", "how many to list (default: 20, or all with --csv or --json)", wholeNumber(1))
    .action(async ({ url, json, csv, effects, limit, ...filter }: StepsOptions) => {
      const noun = effects || filter.unauthorized || filter.approval ? "effect" : "step";
      const pageAt = (paging: object): Promise<StepPage> =>
        askServer(url)("steps", { ...filter, effect: effects, ...paging });
      const steps: FoundStep[] = [];
      let count = { total: 0, totalIsLowerBound: false };
      let unseen = { erasedRuns: 0, unanalysedRuns: 0 };
      let header = STEP_CSV_HEADER;
      for await (const page of pagesOf(pageAt, limit ?? (json || csv ? undefined : 20))) {
        if (csv) await printText(header + page.steps.map(stepCsvRow).join(""));
        else if (json) for (const step of page.steps) await printJson(step);
        else steps.push(...page.steps);
        [count, header] = [totalAfter(steps.length, page), ""];
        unseen = page;
      }
      if (csv) await printText(unseenRunsCsv(unseen));
      else if (!json) await printStory(stepsStory(steps, { ...unseen, ...count }, noun, suggestAt(url)));
      else for (const { message } of unseenRunsGaps(unseen)) tell(message);
    });
}
