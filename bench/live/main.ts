// What runs cost while they arrive, in processor time of the server and its children.
// Usage: npm run bench -- live [STEPS] [RUNS], where 0 leaves that part out
import { setTimeout as sleep } from "node:timers/promises";
import { max, median, sum } from "d3";
import { sendAtRate } from "../latency/pace.ts";
import { allDone, get, metric, send, sendAll, withServer } from "../support/client.ts";
import { childrenOf, cpuSecondsOf } from "../support/processes.ts";
import { figure, heading, line, under, whole } from "../support/report.ts";
import { secondsOf } from "../support/timing.ts";
import { longRun, type Traffic, traffic, trickle } from "../support/traffic.ts";

const LATE_STEPS = 20;
/** Each step is then sealed by itself. */
const STEP_GAP_MS = 2000;
/** So that a request has as many spans as a whole run does, and the two ways take as many requests. */
const RUNS_A_REQUEST = 25;

async function cpuOf(pid: number, work: () => Promise<unknown>): Promise<number> {
  const before = cpuSecondsOf(pid);
  await work();
  return cpuSecondsOf(pid) - before;
}

async function oneMoreStep(steps: number): Promise<void> {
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
    for (const request of requests) await send(url, request);
    await allDone(url, url, 1);
    await sleep(5 * STEP_GAP_MS);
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
    const idleShare = (await cpuOf(pid, () => sleep(10_000))) / 10;
    const each = (all - (idleShare * (performance.now() - began - 10_000)) / 1000) / LATE_STEPS;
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

async function spanBySpan(runs: number): Promise<void> {
  heading(`${whole(runs)} runs of 25 spans, sent whole and a span a second`);
  const ways = trickle(runs, RUNS_A_REQUEST);
  const warming = traffic(5000);
  const costOf = (name: string, sent: Traffic): Promise<number> =>
    withServer(async (url, pid) => {
      const analyses = (): Promise<number> => metric(url, 'headwater_analyses_total\\{result="ok"\\}');
      await sendAll(url, warming.requests);
      await allDone(url, url, warming.runs);
      const before = await analyses();
      const seconds = await cpuOf(pid, async () => {
        await sendAtRate(url, sent, runs);
        await allDone(url, url, warming.runs + runs);
        await sleep(STEP_GAP_MS);
      });
      line(`${name}: ${figure(seconds)} s, and ${figure(((await analyses()) - before) / runs)} analyses a run`);
      return seconds;
    });
  const sentWhole = await costOf("Whole", ways.whole);
  under("A span a second against whole", (await costOf("A span a second", ways.byTheSpan)) / sentWhole, 2, "times");
}

const [steps = 100_000, runs = 200] = process.argv.slice(2).map(Number);
if (steps > 0) await oneMoreStep(steps);
if (runs > 0) await spanBySpan(runs);
