// Has the judge review many runs, a few at a time. One that it fails on goes on as it was.
import type { AnalyzeOptions } from "@headwater/analyzer";
import { oneLine, plural } from "@headwater/model";
import { ModelError } from "@headwater/server/judge";
import { FAILED } from "../failure.ts";
import type { FileRun } from "../files/read-runs.ts";
import { tell } from "../terminal/output.ts";
import { type LocalJudge, reviewed } from "./local-judge.ts";

const AT_ONCE = 4;

/** The exit status is 1 if no run could be reviewed, or if any could not and `needsAll`. */
export async function* reviewEach(
  runs: AsyncIterable<FileRun> | FileRun[],
  judge: LocalJudge,
  options: AnalyzeOptions,
  needsAll: boolean,
): AsyncGenerator<FileRun> {
  const counts = { runs: 0, missed: 0 };
  let isDown = false;
  async function attempt(run: FileRun): Promise<FileRun> {
    counts.runs++;
    try {
      if (!isDown) return (await reviewed(judge, run, options)).run;
    } catch (error) {
      if (!isDown) tell(`warning: Run ${oneLine(run.id, 60)} is not reviewed. ${(error as Error).message}`);
      isDown ||= error instanceof ModelError && error.fault === "endpoint";
    }
    counts.missed++;
    return run;
  }

  const underWay: Promise<FileRun>[] = [];
  for await (const run of runs) if (underWay.push(attempt(run)) === AT_ONCE) yield* underWay.splice(0, 1);
  yield* underWay;
  if (counts.missed === 0) return;
  if (counts.runs > 1) tell(`warning: The judge did not review ${counts.missed} of ${plural(counts.runs, "run")}.`);
  if (needsAll || counts.missed === counts.runs) process.exitCode ||= FAILED;
}
