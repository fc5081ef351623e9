import { checked, Hold, NewHold, plural } from "@headwater/model";
import { Command } from "commander";
import { askServer, callApi } from "../client.ts";
import { jsonOption, type ServerFlags, urlOption, wholeNumber } from "../options/common.ts";
import { show } from "../subject.ts";
import { indented, type Paragraph } from "../terminal/story.ts";

export function holdsCommand(): Command {
  const holds = new Command("holds").description("keep runs from retention and erasure");
  const subcommand = (name: string, description: string): Command =>
    holds.command(name).description(description).addOption(jsonOption()).addOption(urlOption());

  subcommand("place", "put a run, or the whole project, under a legal hold")
    .argument("[run]", "a run's whole id on the server, or one of its trace ids")
    .option("--whole-project", "every run, also those to come")
    .requiredOption("--reason <text>", "it goes into the signed log, where it can never be erased")
    .action(async (run: string | undefined, { url, json, ...given }: ServerFlags) => {
      const body = JSON.stringify(checked(NewHold, { ...given, run }, "hold"));
      const hold = await callApi(url, { path: "holds", body, reply: Hold });
      await show(hold, () => [holdLines(hold)], { json });
    });

  subcommand("list", "list the holds in force").action(async ({ url, json }: ServerFlags) => {
    const list = await askServer(url)("holds", {});
    const text = `${plural(list.holds.length, "hold")} in project ${list.project}.`;
    await show(list, () => [[{ text }], ...list.holds.map(holdLines)], { json });
  });

  subcommand("release", "end a hold")
    .argument("<id>", "as `holds list` shows it", wholeNumber(0))
    .action(async (id: number, { url, json }: ServerFlags) => {
      const hold = await callApi(url, { path: `holds/${id}/release`, body: "", reply: Hold });
      await show(hold, () => [[{ text: `Hold ${id} is released.` }]], { json });
    });
  return holds;
}

function holdLines({ id, traceIds, reason, by, time }: Hold): Paragraph {
  return [
    { text: `Hold ${id}, on ${traceIds ? `the run of trace ${traceIds[0]}` : "the whole project"}`, tone: "strong" },
    indented(reason),
    indented(`Placed by ${by} at ${time}.`, "quiet"),
  ];
}
