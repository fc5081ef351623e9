import { Signed } from "@headwater/model";
import { Command } from "commander";
import { readCheckpoint } from "../../audit/checkpoint-file.ts";
import { callApi } from "../../client.ts";
import { urlOption } from "../../options.ts";
import { writeOut } from "../../out-file.ts";
import { tell } from "../../terminal/output.ts";

export function checkpointCommand(): Command {
  return new Command("checkpoint")
    .description("sign the log as it stands; kept elsewhere, that later proves that history was not rewritten")
    .option("--out <file>", "where to write it; by default, to standard output")
    .addOption(urlOption())
    .action(async ({ url, out }: { url: string; out?: string }) => {
      const signed = await callApi(url, { path: "audit/checkpoint", reply: Signed });
      const text = `${JSON.stringify(signed, null, 2)}\n`;
      const { project, size, key } = readCheckpoint(text, "The server's checkpoint");
      await writeOut(out, text);
      tell(`The log of project ${project} ends at entry ${size - 1}, under the key ${key}.`);
      tell("Keep this checkpoint where the server's operators cannot change it.");
    });
}
