import { Command } from "commander";
import { z } from "zod";
import { callApi } from "../../client.ts";
import { urlOption } from "../../options/common.ts";
import { printText, tell } from "../../terminal/output.ts";

export function rotateCommand(): Command {
  return new Command("rotate")
    .description("hand the log over to a new signing key, and print that key")
    .addOption(urlOption())
    .action(async ({ url }: { url: string }) => {
      const { key } = await callApi(url, { path: "audit/rotate", body: "", reply: z.object({ key: z.hex() }) });
      tell("The old key has named this one as its successor. Earlier seals stay valid.");
      await printText(`${key}\n`);
    });
}
