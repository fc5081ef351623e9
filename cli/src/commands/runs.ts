import { type RunPage, type RunSearch, RunSort, unsearchedWords } from "@headwater/model";
import { type Command, Option } from "commander";
import { askServer } from "../client.ts";
import { type ServerFlags, wholeNumber } from "../options/common.ts";
import { RUN_FILTERS, searchCommand, statusOption } from "../options/search.ts";
import { pagesOf, totalAfter } from "../pages.ts";
import { storedRunsStory } from "../stories/runs.ts";
import { facetsStory } from "../stories/search.ts";
import { printJson, printStory, tell } from "../terminal/output.ts";

type RunsOptions = RunSearch & ServerFlags & { limit: number; sort?: RunSort; facets?: boolean };

export function runsCommand(): Command {
  return searchCommand("runs", RUN_FILTERS)
    .description("search the server's runs, newest first or by cost, duration or tokens")
    .addOption(statusOption())
    .addOption(new Option("--sort <by>", "put the greatest first, in place of the newest").choices(RunSort.options))
    .option(
      "--facets",
      "count the runs by status, service, agent, task, tool, finding, model, user, version and time instead",
    )
    .option("--limit <n>", "how many to list", wholeNumber(1), 20)
    .action(async ({ url, json, limit, sort, facets, ...query }: RunsOptions) => {
      const ask = askServer(url);
      if (facets) {
        const counts = await ask("facets", query);
        return json ? printJson(counts) : printStory(facetsStory(counts));
      }
      const runs: RunPage["runs"] = [];
      let count = { total: 0, totalIsLowerBound: false };
      let unsearched: string | undefined;
      for await (const page of pagesOf((paging) => ask("runs", { ...query, sort, ...paging }), limit)) {
        runs.push(...page.runs);
        count = totalAfter(runs.length, page);
        unsearched = unsearchedWords(page.unsearchedRuns);
      }
      if (unsearched) tell(unsearched);
      if (json) for (const run of runs) await printJson(run);
      else await printStory(storedRunsStory(runs, { count, url, sort, filtered: Object.keys(query).length > 0 }));
    });
}
