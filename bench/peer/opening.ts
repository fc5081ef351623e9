// Opening is the requests that each interface makes to draw a run's outline, with no browser and no step selected.

import { inNewFolder } from "../support/folder.ts";
import { atLeast, figure, heading, line, whole } from "../support/report.ts";
import { medianSecondsOf, REPEATS, secondsOf } from "../support/timing.ts";
import { longRun, type Traffic } from "../support/traffic.ts";
import { type Contender, whileRunning } from "./contender.ts";
import { headwater } from "./headwater.ts";
import { phoenix } from "./phoenix.ts";

function timeOpening(name: string, contender: Contender, run: Traffic): Promise<{ first: number; again: number }> {
  return inNewFolder((folder) =>
    whileRunning(contender, folder, async (server) => {
      await server.store([run]);
      await server.settle();
      const open = await server.opener();
      const first = await secondsOf(open);
      const again = await medianSecondsOf(open);
      const kilobytes = Buffer.byteLength(await open()) / 1000;
      line(`${name}: ${figure(1000 * first)} ms at first, then ${figure(1000 * again)} ms, for ${whole(kilobytes)} kB`);
      return { first, again };
    }),
  );
}

export async function compareOpening(): Promise<void> {
  const run = longRun(10_000);
  heading(`Opening a run of ${whole(run.spans)} spans, once the server has finished with it`);
  line("Headwater: GET /api/ui/runs/ID/opening, then /graph. It still has the analysis that made the summary.");
  line("Phoenix: its interface's TraceDetailsQuery, which gives 1,000 spans of the tree. Neither gives the whole run.");
  const ours = await timeOpening("Headwater", headwater, run);
  const theirs = await timeOpening("Phoenix", phoenix, run);
  atLeast("The first time", theirs.first / ours.first, 10, "times faster");
  atLeast(`The median of ${REPEATS} more`, theirs.again / ours.again, 10, "times faster");
}
