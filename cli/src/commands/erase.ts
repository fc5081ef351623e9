import { checked, Erasure, ErasureRequest, oneLine, plural } from "@headwater/model";
import { Command } from "commander";
import { callApi } from "../client.ts";
import { jsonOption, urlOption } from "../options/common.ts";
import { show } from "../subject.ts";
import { indented, type Story } from "../terminal/story.ts";

type EraseOptions = Omit<ErasureRequest, "run" | "confirm"> & { yes?: boolean; url: string; json?: boolean };

export function eraseCommand(): Command {
  return new Command("erase")
    .description("erase a run's content, or everything that mentions a subject")
    .argument("[run]", "a run's whole id on the server, or one of its trace ids")
    .option("--everything", "the run's structure too: names, times and all other attributes")
    .option("--subject <text>", "whatever mentions it, in any run")
    .option("--reason <text>", "kept with each run, and shown in its report")
    .option("--yes", "do it; without this, only show what would be erased")
    .addOption(jsonOption())
    .addOption(urlOption())
    .action(async (run: string | undefined, { yes, url, json, ...given }: EraseOptions) => {
      const request = checked(ErasureRequest, { ...given, run, confirm: yes }, "erasure");
      const erasure = await callApi(url, { path: "erasures", body: JSON.stringify(request), reply: Erasure });
      await show(erasure, () => erasureStory(erasure, request), { json });
    });
}

function erasureStory({ done, runs, runIds, content, everything, forged }: Erasure, request: ErasureRequest): Story {
  if (content + everything + forged === 0)
    return [
      [
        {
          text: request.run
            ? "The run has nothing of that kind left to erase."
            : "No record was found to mention the subject, as it is spelled here.",
        },
      ],
    ];
  const losses = [
    content > 0 && `the content of ${plural(content, "record")}`,
    everything > 0 && `all but the ids of ${plural(everything, "record")}`,
    forged > 0 && `${plural(forged, "row")} that did not come through Headwater`,
  ].filter(Boolean);
  const notes = [
    request.run &&
      !request.everything &&
      "Names, times and attributes that Headwater does not know to be content are structure, and stay. --everything erases them too.",
    request.subject &&
      "Only this text is looked for. Other records of these runs stay, and may hold the subject's other names, ids or details.",
    done
      ? "It is off the disk. Copies in Kafka, backups, bundles and other exports, SDK spools and sent alerts are not reached."
      : "Nothing was erased. It cannot be undone; to go ahead, add --yes.",
  ];
  return [
    [
      {
        text: `${done ? "Erased" : "This would erase"} ${losses.join(", and ")}, in ${plural(runs, "run")}.`,
        tone: "strong",
      },
      ...runIds.map((id) => indented(oneLine(id, 200))),
      ...(runs > runIds.length ? [indented(`and ${runs - runIds.length} more`, "quiet")] : []),
    ],
    notes.flatMap((text) => (text ? { text } : [])),
  ];
}
