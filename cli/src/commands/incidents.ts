import { coverageWords, type IncidentFilter, type RunScope } from "@headwater/model";
import type { Command } from "commander";
import { askServer } from "../client.ts";
import { type ServerFlags, wholeNumber } from "../options/common.ts";
import { RUN_FILTERS, searchCommand, suggestAt } from "../options/search.ts";
import { incidentsStory } from "../stories/incidents.ts";
import { trackRecordStory } from "../stories/track-record.ts";
import { printJson, printStory } from "../terminal/output.ts";

export function incidentsCommand(): Command {
  return searchCommand("incidents", RUN_FILTERS)
    .description("group the runs that failed or need attention by their cause")
    .option("--limit <n>", "how many incidents to list, and how many leads", wholeNumber(1, 1000), 20)
    .action(async ({ url, json, ...query }: IncidentFilter & ServerFlags) => {
      const list = await askServer(url)("incidents", query);
      const { limit: _, incident: __, ...filter } = query;
      const flags = Object.entries(filter).flatMap(([name, value]) =>
        value === true
          ? `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`
          : [value].flat().flatMap((one) => [`--${name}`, `${one}`]),
      );
      if (json) return printJson(list);
      const { since, until, service, agent, task } = query;
      const text = coverageWords(await askServer(url)("coverage", { since, until, service, agent, task }));
      await printStory([...incidentsStory(list, flags, suggestAt(url)), text ? [{ text }] : []]);
    });
}

export function trackRecordCommand(): Command {
  return searchCommand("track-record", {})
    .description("count each rule's, check's and judge's findings, and how many people confirmed and dismissed")
    .option("--limit <n>", "how many sources to list", wholeNumber(1, 1000), 100)
    .action(async ({ url, json, ...query }: RunScope & ServerFlags & { limit: number }) => {
      const record = await askServer(url)("trackRecord", query);
      await (json ? printJson(record) : printStory(trackRecordStory(record)));
    });
}
