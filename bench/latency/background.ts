import { max, median } from "d3";
import { allDone, metric, sendAll, withServer } from "../support/client.ts";
import { figure, heading, line, under, whole } from "../support/report.ts";
import { traffic } from "../support/traffic.ts";
import { sampleDuring, sendAtRate } from "./pace.ts";

const WARMING_SPANS = 50_000;
const MOST_LAG_SECONDS = 2;

/**
 * Says whether it kept up. The lag is the age of the oldest change that no saved summary covers, so no run waits longer
 * for its findings.
 */
export async function timeBackgroundAnalysis(seconds: number, rate: number): Promise<boolean> {
  const [warming, timed] = [traffic(WARMING_SPANS), traffic(seconds * rate)];
  heading(`Background analysis at ${whole(rate)} spans/s for ${seconds} s, after ${whole(warming.spans)} to warm up`);
  return withServer(async (url) => {
    await sendAll(url, warming.requests);
    await allDone(url, url, warming.runs);
    const sending = sendAtRate(url, timed, rate);
    const lags = await sampleDuring(sending, 200, () => metric(url, "headwater_analysis_lag_seconds"));
    const slowest = max(await sending) as number;
    const sent = performance.now();
    const tail = ((await allDone(url, url, warming.runs + timed.runs)) - sent) / 1000;
    line(`The slowest acknowledgement: ${whole(slowest)} ms. All analysed and sealed ${figure(tail)} s after the last`);
    line(`The median wait for findings: ${figure(median(lags) as number)} s, in ${lags.length} readings`);
    const longest = max(lags) as number;
    under("The longest wait for findings", longest, MOST_LAG_SECONDS, "s");
    return longest < MOST_LAG_SECONDS;
  });
}
