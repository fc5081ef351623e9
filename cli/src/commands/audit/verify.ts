import { Command } from "commander";
import { readAuditFile } from "../../audit/audit-file.ts";
import { readPinnedKey } from "../../audit/pinned-key.ts";
import { verifyBundle } from "../../audit/verify-bundle.ts";
import { jsonOption } from "../../options/common.ts";
import { auditVerifyStory } from "../../stories/audit-verify.ts";
import { printJson, printStory } from "../../terminal/output.ts";

export function verifyCommand(): Command {
  return new Command("verify")
    .description("check a bundle, with no server")
    .argument("<file>", "what `headwater audit export` wrote, as JSON or HTML")
    .option("--key <key...>", "public keys that you trust: each in hex, or a file that holds one, or a checkpoint")
    .addOption(jsonOption())
    .action(async (file: string, { key = [], json }: { key?: string[]; json?: boolean }) => {
      const pinned = await Promise.all(key.map(readPinnedKey));
      const result = verifyBundle(await readAuditFile(file), file, pinned);
      await (json ? printJson(result) : printStory(auditVerifyStory(result)));
      if (!result.verified) process.exitCode = 1;
    });
}
