import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inNewFolder } from "../support/folder.ts";
import { figure, heading, line, under } from "../support/report.ts";
import { medianSecondsOf, REPEATS } from "../support/timing.ts";
import { longRun } from "../support/traffic.ts";

const timeNode = (...args: string[]): Promise<number> => medianSecondsOf(() => execFileSync(process.execPath, args));

export async function timeAnalyze(): Promise<void> {
  const { requests, spans, bytes } = longRun(24);
  heading(`headwater analyze on ${spans} spans in ${figure(bytes / 1000)} kB of protobuf, the median of ${REPEATS}`);
  await inNewFolder(async (folder) => {
    const file = join(folder, "run.pb");
    writeFileSync(file, requests[0]);
    line(`Node with nothing to do: ${figure(await timeNode("--eval", ""))} s`);
    under("Start to exit", await timeNode("dist/headwater.js", "analyze", file), 0.5, "s");
  });
}
