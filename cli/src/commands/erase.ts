import { checked, Erasure, ErasureRequest } from "@headwater/model";
import type { Command } from "commander";
import { callApi } from "../client.ts";
import { type ServerFlags, serverCommand } from "../options/common.ts";
import { erasureStory } from "../stories/erasure.ts";
import { show } from "../subject.ts";

type EraseOptions = Omit<ErasureRequest, "run" | "confirm"> & ServerFlags & { yes?: boolean };

export function eraseCommand(): Command {
  return serverCommand("erase")
    .description("erase a run's content, or everything that mentions a subject")
    .argument("[run]", "a run's whole id on the server, or one of its trace ids")
    .option("--everything", "the run's structure too: the names of its steps, times and usage")
    .option("--subject <text>", "whatever holds it as a whole value, in any run")
    .option("--reason <text>", "kept with each run, and shown in its report")
    .option("--yes", "do it; without this, only show what would be erased")
    .action(async (run: string | undefined, { yes, url, json, ...given }: EraseOptions) => {
      const request = checked(ErasureRequest, { ...given, run, confirm: yes }, "erasure");
      const erasure = await callApi(url, { path: "erasures", body: JSON.stringify(request), reply: Erasure });
      await show(erasure, () => erasureStory(erasure, request), { json });
    });
}
