// The commands that give figures over many of the server's runs.
import { type CohortFilter, CohortKey } from "@headwater/model";
import { Argument, type Command } from "commander";
import { askServer } from "../client.ts";
import { allOption, notEmpty, type ServerFlags } from "../options/common.ts";
import { RUN_FILTERS, searchCommand } from "../options/search.ts";
import { comparisonStory } from "../stories/comparison.ts";
import { scorecardStory } from "../stories/scorecard.ts";
import { survivalStory } from "../stories/survival.ts";
import { show } from "../subject.ts";

type CohortOptions = CohortFilter & ServerFlags & { all?: boolean };

const ALL_TASKS = Number.MAX_SAFE_INTEGER;

const cohortCommand = (name: string): Command => searchCommand(name, RUN_FILTERS).addOption(allOption());

export function compareCommand(): Command {
  return cohortCommand("compare")
    .description("compare two models, services, versions or agents on the tasks that both ran")
    .addArgument(new Argument("<by>", "what tells the cohorts apart").choices(CohortKey.options))
    .argument("<a>", "the baseline", notEmpty)
    .argument("<b>", "the one to judge against it", notEmpty)
    .action(async (by: CohortKey, a: string, b: string, { url, json, all = false, ...filter }: CohortOptions) => {
      const comparison = await askServer(url)("compare", { ...filter, by, a, b, limit: all ? ALL_TASKS : undefined });
      await show(comparison, () => comparisonStory(comparison, { all }, url), { json });
    });
}

export function survivalCommand(): Command {
  return cohortCommand("survival")
    .description("show how many steps runs last before an unrecovered error")
    .action(async ({ url, json, all = false, ...query }: CohortOptions) => {
      const survival = await askServer(url)("survival", query);
      await show(survival, () => survivalStory(survival, { all }), { json });
    });
}

export function scorecardCommand(): Command {
  return cohortCommand("scorecard")
    .description("give each agent's rates and capabilities, with their counts")
    .action(async ({ url, json, all = false, ...query }: CohortOptions) => {
      const scorecard = await askServer(url)("scorecard", query);
      await show(scorecard, () => scorecardStory(scorecard, { all }), { json });
    });
}
