import { existsSync, statSync } from "node:fs";
import { InputError, Signed } from "@headwater/model";
import { Command } from "commander";
import { readCheckpoint } from "../../audit/checkpoint-file.ts";
import { callApi } from "../../client.ts";
import { writeOut } from "../../files/out-file.ts";
import { urlOption } from "../../options/common.ts";
import { tell } from "../../terminal/output.ts";

export function checkpointCommand(): Command {
  return new Command("checkpoint")
    .description("sign the log as it stands; kept elsewhere, that later proves that history was not rewritten")
    .option("--out <file>", "a new file to write it to; by default, to standard output")
    .addOption(urlOption())
    .action(async ({ url, out }: { url: string; out?: string }) => {
      if (out !== undefined && existsSync(out) && statSync(out).size > 0)
        throw new InputError(`${out} exists. Name a new file: only an earlier checkpoint can expose a later rewrite.`);
      const signed = await callApi(url, { path: "audit/checkpoint", reply: Signed });
      const text = `${JSON.stringify(signed, null, 2)}\n`;
      const { project, size, key } = readCheckpoint(text, "The server's checkpoint");
      await writeOut(out, text);
      tell(`The log of project ${project} has length ${size}, under the key ${key}.`);
      tell("Keep this checkpoint where the server's operators cannot change it.");
    });
}
