import { canTravel, type ImportResult, plural } from "@headwater/model";
import { runLink } from "../client.ts";
import { urlFlags } from "../options/common.ts";
import { commandLine } from "../terminal/command-line.ts";
import type { Story } from "../terminal/story.ts";
import { type Suggestion, suggestions } from "./parts.ts";

export function importStory({ runIds, records, newRecords }: ImportResult, url: string): Story {
  const runs = plural(runIds.length, "run");
  const novelty = newRecords === records ? "all new" : `${newRecords.toLocaleString("en-US")} of them new`;
  const text =
    newRecords === 0
      ? `Nothing was new: the server already held ${runs} (${plural(records, "record")}).`
      : `Imported ${runs}: ${plural(records, "record")}, ${novelty}.`;
  const next: Suggestion[] =
    runIds.length === 1 && canTravel(runIds[0])
      ? [
          ["Ask about it", commandLine("why", runIds, urlFlags(url))],
          ["In the browser", runLink(url, runIds[0])],
        ]
      : [
          ["List them", commandLine("runs", [], urlFlags(url))],
          ["In the browser", url],
        ];
  return [[{ text, tone: "strong" }], suggestions("Next", next)];
}
