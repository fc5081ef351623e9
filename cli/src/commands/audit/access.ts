import { type AccessEntry, AccessPage, type Json, plural } from "@headwater/model";
import { Command } from "commander";
import { callApi } from "../../client.ts";
import { jsonOption, urlOption, wholeNumber } from "../../options/common.ts";
import { show } from "../../subject.ts";
import { indented, type Line, type Story } from "../../terminal/story.ts";

const MOST_IDS = 3;
/** They are there for the server and for checks. `--json` shows them. */
const NOT_FOR_PEOPLE = ["mac", "runToken", "rulesRead"];

export function accessCommand(): Command {
  return new Command("access")
    .description("who exported, erased or changed what, newest first")
    .option("--limit <n>", "how many entries", wholeNumber(1, 1000), 50)
    .option("--before <entry>", "only those before that place in the log", wholeNumber(0))
    .addOption(jsonOption())
    .addOption(urlOption())
    .action(async ({ url, json, ...query }: { url: string; json?: boolean; limit: number; before?: number }) => {
      const page = await callApi(url, { path: "audit/access", query, reply: AccessPage });
      await show(page, () => accessStory(page), { json });
    });
}

function accessStory({ entries, unsound, next }: AccessPage): Story {
  return [
    entries.length > 0 ? entries.flatMap(entryLines) : [{ text: "The access log has no entries here." }],
    unsound.map((place) => ({
      text: `Entry ${place} is not signed by the log's key. Run \`headwater audit check\`.`,
      tone: "bad",
    })),
    next === null ? [] : [{ text: `For earlier entries, add --before ${next}.`, tone: "quiet" }],
  ];
}

function entryLines({ sequence, time, action, by, details }: AccessEntry): Line[] {
  const facts = Object.entries(details).flatMap(([name, value]) => factOf(name, value) ?? []);
  return [
    { text: `${sequence}  ${time}  ${action}  by ${by}` },
    ...(facts.length > 0 ? [indented(facts.join(", "), "quiet")] : []),
  ];
}

function factOf(name: string, value: Json): string | undefined {
  if (NOT_FOR_PEOPLE.includes(name)) return undefined;
  const kept = /^(content|structure)Days$/.exec(name)?.[1];
  if (kept) return `${kept} is kept for ${value === null ? "ever" : plural(Number(value), "day")}`;
  if (value === null) return name === "traceIds" ? "the whole project" : undefined;
  if (!Array.isArray(value)) return `${name} ${JSON.stringify(value)}`;
  const rest = value.length > MOST_IDS ? ` and ${value.length - MOST_IDS} more` : "";
  return value.length > 0 ? `${name} ${value.slice(0, MOST_IDS).join(" ")}${rest}` : undefined;
}
