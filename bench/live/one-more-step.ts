import { setTimeout as sleep } from "node:timers/promises";
import { max, median, sum } from "d3";
import { allDone, get, metric, send, sendAll, withServer } from "../support/client.ts";
import { childrenOf, cpuSecondsOf } from "../support/processes.ts";
import { figure, heading, line, under, whole } from "../support/report.ts";
import { secondsOf } from "../support/timing.ts";
import { longRun } from "../support/traffic.ts";

const LATE_STEPS = 12;
/** Each step is then sealed by itself. */
const STEP_GAP_MS = 2000;
const IDLE_MS = 4000;

async function cpuOf(pid: number, work: () => Promise<unknown>): Promise<number> {
  const before = cpuSecondsOf(pid);
  await work();
  return cpuSecondsOf(pid) - before;
}

export async function oneMoreStep(steps: number): Promise<void> {
  const { requests } = longRun(steps, LATE_STEPS + 2);
  // The root, which comes last, is not sent: the run stays live.
  const [last] = requests.splice(-2);
  const late = requests.splice(-LATE_STEPS);
  heading(`One more step on a live run of ${whole(steps)} events`);
  await withServer(async (url, pid) => {
    const endListed = async (): Promise<string> => JSON.parse(await get(`${url}/api/v1/runs`)).runs[0].receivedAt;
    const caughtUp = async (): Promise<void> => {
      while ((await metric(url, "headwater_analysis_lag_seconds")) > 0) await sleep(200);
    };
    await sendAll(url, requests);
    await allDone(url, url, 1);
    await sleep(3 * STEP_GAP_MS);
    let listed = await endListed();
    const waits: number[] = [];
    const inChildren = (): number => sum(childrenOf(pid), cpuSecondsOf);
    const [began, childrenBefore] = [performance.now(), inChildren()];
    const all = await cpuOf(pid, async () => {
      for (const request of late) {
        await send(url, request);
        waits.push(
          await secondsOf(async () => {
            const before = listed;
            while (listed === before) listed = await endListed();
          }),
        );
        await sleep(STEP_GAP_MS);
      }
    });
    const analysing = (inChildren() - childrenBefore) / LATE_STEPS;
    const idleShare = (await cpuOf(pid, () => sleep(IDLE_MS))) / IDLE_MS;
    const each = (all - idleShare * (performance.now() - began - IDLE_MS)) / LATE_STEPS;
    // With its processes gone, the server has to read and analyse the run whole, and write all its steps.
    for (const child of childrenOf(pid)) process.kill(child, "SIGKILL");
    await sleep(1000);
    const anew = await cpuOf(pid, async () => {
      await send(url, last);
      await endListed();
      await caughtUp();
    });
    line(`The whole analysis: ${figure(anew)} s. One step, stored, sealed and listed: ${whole(1000 * each)} ms`);
    line(`Of the step, ${whole(1000 * analysing)} ms are in the analysis process`);
    under("One step against the whole", (100 * each) / anew, 2, "%");
    line(`The median wait until it is listed: ${figure(median(waits) as number)} s`);
    under("The longest wait", max(waits) as number, 2, "s");
  });
}
