import { type RunFilter, RunPage, RunStatus } from "@headwater/model";
import { Command, Option } from "commander";
import { callApi } from "../client.ts";
import { jsonOption, urlOption, wholeNumber } from "../options.ts";
import { storedRunsStory } from "../stories/runs.ts";
import { printJson, printStory } from "../terminal/output.ts";

type RunsOptions = Omit<RunFilter, "cursor"> & { limit: number; url: string; json?: boolean };

const LARGEST_PAGE = 1000;

export function runsCommand(): Command {
  return new Command("runs")
    .description("list the server's runs, newest first")
    .addOption(new Option("--status <status>", "only runs with this status").choices(RunStatus.options))
    .option("--service <name>", "only this service's runs")
    .option("--agent <name>", "only this agent's runs")
    .option("--text <text>", "only runs with this in their name, id or headline")
    .option("--limit <n>", "how many to list", wholeNumber(1), 20)
    .addOption(jsonOption())
    .addOption(urlOption())
    .action(async ({ url, json, limit, ...filter }: RunsOptions) => {
      const { runs, total } = await fetchRuns(url, filter, limit);
      if (json) for (const run of runs) await printJson(run);
      else await printStory(storedRunsStory(runs, { total, url, filtered: Object.keys(filter).length > 0 }));
    });
}

async function fetchRuns(url: string, filter: RunFilter, limit: number): Promise<Omit<RunPage, "nextCursor">> {
  const runs: RunPage["runs"] = [];
  for (let cursor: string | undefined; ; ) {
    const query = { ...filter, cursor, limit: Math.min(limit - runs.length, LARGEST_PAGE) };
    const page: RunPage = await callApi(url, { path: "runs", query, reply: RunPage });
    runs.push(...page.runs);
    if (page.nextCursor === null || runs.length >= limit) return { runs, total: page.total };
    cursor = page.nextCursor;
  }
}
