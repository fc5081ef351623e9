import { Command, Option } from "commander";
import { download } from "../../client.ts";
import { writeOut } from "../../files/out-file.ts";
import { urlOption } from "../../options/common.ts";
import { commandLine } from "../../terminal/command-line.ts";
import { tell } from "../../terminal/output.ts";

interface ExportOptions {
  url: string;
  out?: string;
  event?: string;
  format?: string;
}

export function exportCommand(): Command {
  return new Command("export")
    .description("write a run's records, their seals and the why report as one signed file")
    .argument("<run>", "a run's id, one of its trace ids, or the start of a UUID or hex id")
    .option("--event <effect>", "explain only this step: its number, name or id (default: every effect)")
    .option("--out <file>", "where to write it; by default, to standard output")
    .addOption(new Option("--format <format>", "by default, html if the file's name ends so").choices(["json", "html"]))
    .addOption(urlOption())
    .action(async (run: string, { url, out, event, format }: ExportOptions) => {
      const query = new URLSearchParams({ format: format ?? (/\.html?$/i.test(out ?? "") ? "html" : "json") });
      if (event !== undefined) query.set("event", event);
      const path = `runs/${encodeURIComponent(run.toWellFormed())}/bundle?${query}`;
      await writeOut(out, await download(url, path));
      if (event !== undefined)
        tell(
          "The bundle holds every record of the run. From a part, nobody could recompute the report or rule out omissions.",
        );
      if (out !== undefined) tell(`Anyone can check it, with no server: ${commandLine("audit", ["verify", out])}`);
    });
}
