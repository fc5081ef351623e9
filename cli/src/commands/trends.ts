import { TrendInterval, TrendKey, TrendMetric, type TrendQuery } from "@headwater/model";
import { type Command, Option } from "commander";
import { askServer } from "../client.ts";
import { notEmpty, type ServerFlags, wholeNumber } from "../options/common.ts";
import { RUN_FILTERS, searchCommand, statusOption } from "../options/search.ts";
import { trendsStory } from "../stories/trends.ts";
import { show } from "../subject.ts";

export function trendsCommand(): Command {
  return searchCommand("trends", RUN_FILTERS)
    .description("show cost, tokens, latency, runs, failure rate and finding rate over time")
    .addOption(statusOption())
    .addOption(new Option("--by <key>", "what to split the figures by").choices(TrendKey.options))
    .addOption(
      new Option("--metric <metric>", "what ranks the groups, and is drawn over time")
        .choices(TrendMetric.options)
        .default("cost"),
    )
    .addOption(new Option("--interval <interval>", "the length of a period").choices(TrendInterval.options))
    .option("--time-zone <zone>", "where days and weeks begin, such as Europe/Berlin (default: UTC)", notEmpty)
    .option("--limit <n>", "how many groups to list; the rest are summed as one", wholeNumber(1, 100), 8)
    .action(async ({ url, json, ...query }: TrendQuery & ServerFlags & { metric: TrendMetric }) => {
      const trends = await askServer(url)("trends", query);
      await show(trends, () => trendsStory(trends, query.metric), { json });
    });
}
