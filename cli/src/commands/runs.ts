import { type RunPage, type RunSearch, RunStatus } from "@headwater/model";
import { type Command, Option } from "commander";
import { askServer } from "../client.ts";
import { type ServerFlags, wholeNumber } from "../options/common.ts";
import { RUN_FILTERS, searchCommand } from "../options/search.ts";
import { pagesOf, totalAfter } from "../pages.ts";
import { storedRunsStory } from "../stories/runs.ts";
import { facetsStory } from "../stories/search.ts";
import { printJson, printStory } from "../terminal/output.ts";

type RunsOptions = RunSearch & ServerFlags & { limit: number; facets?: boolean };

export function runsCommand(): Command {
  return searchCommand("runs", RUN_FILTERS)
    .description("search the server's runs, newest first")
    .addOption(new Option("--status <status>", "only runs with this status").choices(RunStatus.options))
    .option("--facets", "count the runs by status, service, agent, task, tool, finding and time instead")
    .option("--limit <n>", "how many to list", wholeNumber(1), 20)
    .action(async ({ url, json, limit, facets, ...query }: RunsOptions) => {
      const ask = askServer(url);
      if (facets) {
        const counts = await ask("facets", query);
        return json ? printJson(counts) : printStory(facetsStory(counts));
      }
      const runs: RunPage["runs"] = [];
      let count = { total: 0, totalIsLowerBound: false };
      for await (const page of pagesOf((paging) => ask("runs", { ...query, ...paging }), limit)) {
        runs.push(...page.runs);
        count = totalAfter(runs.length, page);
      }
      if (json) for (const run of runs) await printJson(run);
      else await printStory(storedRunsStory(runs, { count, url, filtered: Object.keys(query).length > 0 }));
    });
}
