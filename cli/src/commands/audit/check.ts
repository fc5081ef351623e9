import { Command } from "commander";
import { checkStore } from "../../audit/check-store.ts";
import { readCheckpointFile } from "../../audit/checkpoint-file.ts";
import { jsonOption, urlOption } from "../../options/common.ts";
import { auditCheckStory } from "../../stories/audit-check.ts";
import { printJson, printStory } from "../../terminal/output.ts";

export function checkCommand(): Command {
  return new Command("check")
    .description("check every record against its seal, and every seal against the log")
    .option("--checkpoint <file...>", "checkpoints made earlier, which the log must still hold")
    .addOption(urlOption())
    .addOption(jsonOption())
    .action(async ({ url, json, checkpoint = [] }: { url: string; json?: boolean; checkpoint?: string[] }) => {
      const result = await checkStore(url, await Promise.all(checkpoint.map(readCheckpointFile)));
      await (json ? printJson(result) : printStory(auditCheckStory(result)));
      if (!result.intact) process.exitCode = 1;
    });
}
