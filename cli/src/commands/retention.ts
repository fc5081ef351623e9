import { checked, plural, Retention } from "@headwater/model";
import { Command, InvalidArgumentError } from "commander";
import { callApi } from "../client.ts";
import { jsonOption, urlOption } from "../options.ts";
import { show } from "../subject.ts";

type Days = number | "forever";

export function retentionCommand(): Command {
  return new Command("retention")
    .description("show or set for how long runs are kept after their last record")
    .option("--content <days>", "then what was said is erased; or `forever`", days)
    .option("--structure <days>", "then the whole run is deleted; or `forever`", days)
    .addOption(jsonOption())
    .addOption(urlOption())
    .action(
      async ({ content, structure, url, json }: { content?: Days; structure?: Days; url: string; json?: boolean }) => {
        let retention = await callApi(url, { path: "retention", reply: Retention });
        if (content || structure) {
          const chosen = (given: Days | undefined, now: number | null) => (given === "forever" ? null : (given ?? now));
          const wanted = {
            contentDays: chosen(content, retention.contentDays),
            structureDays: chosen(structure, retention.structureDays),
          };
          const body = JSON.stringify(checked(Retention, wanted, "retention"));
          retention = await callApi(url, { path: "retention", body, reply: Retention });
        }
        const { contentDays, structureDays } = retention;
        const contentLasts = Math.min(contentDays ?? Infinity, structureDays ?? Infinity);
        const text = `Content is kept ${span(contentLasts)}, and structure ${span(structureDays ?? Infinity)}.`;
        await show(retention, () => [[{ text }]], { json });
      },
    );
}

const span = (count: number): string => (count === Infinity ? "for ever" : `for ${plural(count, "day")}`);

function days(text: string): Days {
  if (text === "forever") return text;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of days, or `forever`.");
}
