import { checked, InputError, plural, Retention } from "@headwater/model";
import { type Command, InvalidArgumentError } from "commander";
import { askServer, callApi } from "../client.ts";
import { type ServerFlags, serverCommand } from "../options/common.ts";
import { show } from "../subject.ts";

type Days = number | "forever";

interface RetentionOptions extends ServerFlags {
  contentDays?: Days;
  structureDays?: Days;
  yes?: boolean;
}

export function retentionCommand(): Command {
  return serverCommand("retention")
    .description("show or set for how long runs are kept after their last record")
    .option("--content-days <n>", "then what was said is erased; or `forever`", days)
    .option("--structure-days <n>", "then the whole run is deleted; or `forever`", days)
    .option("--yes", "needed to shorten either, since what expires cannot be brought back")
    .action(async ({ contentDays, structureDays, yes, url, json }: RetentionOptions) => {
      let retention = await askServer(url)("retention", {});
      if (contentDays || structureDays) {
        const chosen = (flag: Days | undefined, now: number | null) => (flag === "forever" ? null : (flag ?? now));
        const given = {
          contentDays: chosen(contentDays, retention.contentDays),
          structureDays: chosen(structureDays, retention.structureDays),
        };
        const wanted = checked(Retention, given, "retention");
        const [before, after] = [retention, wanted].map(lifetimes);
        if (!yes && after.some((lifetime, at) => lifetime < before[at]))
          throw new InputError(
            `That would keep ${described(wanted)}. What is older goes for good. To set it, add --yes.`,
          );
        retention = await callApi(url, { path: "retention", body: JSON.stringify(wanted), reply: Retention });
      }
      await show(retention, () => [[{ text: `This project keeps ${described(retention)}.` }]], { json });
    });
}

/** In days, of content and of structure. Content goes with the structure at the latest. */
function lifetimes({ contentDays, structureDays }: Retention): number[] {
  return [Math.min(contentDays ?? Infinity, structureDays ?? Infinity), structureDays ?? Infinity];
}

function described(retention: Retention): string {
  const [content, structure] = lifetimes(retention).map(span);
  return `content ${content}, and structure ${structure}`;
}

const span = (count: number): string => (count === Infinity ? "for ever" : `for ${plural(count, "day")}`);

function days(text: string): Days {
  if (text === "forever") return text;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of days, or `forever`.");
}
