import { checked, InputError, Retention, retentionWords, shortens } from "@headwater/model";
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
        if (!yes && shortens(wanted, retention))
          throw new InputError(
            `That would keep ${retentionWords(wanted)}. What is older goes for good. To set it, add --yes.`,
          );
        retention = await callApi(url, { path: "retention", body: JSON.stringify(wanted), reply: Retention });
      }
      await show(retention, () => [[{ text: `This project keeps ${retentionWords(retention)}.` }]], { json });
    });
}

function days(text: string): Days {
  if (text === "forever") return text;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of days, or `forever`.");
}
