import type { BlastQuery, BlastRadius } from "@headwater/model";
import type { Command } from "commander";
import { askServer } from "../client.ts";
import { allOption, notEmpty, type ServerFlags, serverCommand, wholeNumber } from "../options/common.ts";
import { searchCommand, suggestAt } from "../options/search.ts";
import { pagesOf } from "../pages.ts";
import { blastStory, resourceEdgesStory } from "../stories/blast-radius.ts";
import { printJson, printStory } from "../terminal/output.ts";

type BlastOptions = BlastQuery & ServerFlags & { all?: boolean };

const SUBJECTS = {
  "--resource <id>": "a file, record or URL that was read; * stands for any text",
  "--value <value>": "an id, amount, date or name that was used",
  "--tool <name>": "a tool that was called",
  "--lease <id>": "a lease that was acted under",
  "--incident <id>": "an incident, to start from the steps that it faults",
  "--version <version>": "only this version of the resource or tool",
};

export function blastRadiusCommand(): Command {
  return searchCommand("blast-radius", SUBJECTS)
    .description("find every run and effect that consumed a bad resource, value, tool or lease")
    .addOption(allOption())
    .action(async ({ url, json, all = false, ...query }: BlastOptions) => {
      const pages = pagesOf((paging) => askServer(url)("blastRadius", { ...query, ...paging }));
      let radius: BlastRadius = {
        runs: [],
        onward: [],
        onwardCut: false,
        total: 0,
        unversioned: 0,
        erasedRuns: 0,
        unanalysedRuns: 0,
        nextCursor: null,
      };
      for await (const page of pages) {
        const [runs, onward] = [radius.runs.concat(page.runs), radius.onward.concat(page.onward)];
        radius = { ...page, runs, onward, onwardCut: radius.onwardCut || page.onwardCut };
      }
      await (json ? printJson(radius) : printStory(blastStory(radius, query, all, suggestAt(url))));
    });
}

export function resourceEdgesCommand(): Command {
  return serverCommand("resource-edges")
    .description("list what a run read from other runs, and what they read from it")
    .argument("<run>", "a run on the server", notEmpty)
    .option("--limit <n>", "how many to list each way", wholeNumber(1, 1000), 50)
    .action(async (run: string, { url, json, limit }: ServerFlags & { limit: number }) => {
      const edges = await askServer(url)("resourceEdges", { run, limit });
      await (json ? printJson(edges) : printStory(resourceEdgesStory(edges, suggestAt(url))));
    });
}
