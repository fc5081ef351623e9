// How long senders and readers wait on a busy embedded server.
// Usage: npm run bench -- latency [SECONDS] [acknowledgement|background] [TOP_RATE]
import { allDone, sendAll, withServer } from "../support/client.ts";
import { heading, line, whole } from "../support/report.ts";
import { traffic } from "../support/traffic.ts";
import { timeBackgroundAnalysis } from "./background.ts";
import { timeBesideLongRun } from "./long-run.ts";

/** The first is the target. The rest are tried until one holds. */
const BACKGROUND_RATES = [5000, 4000, 3000, 2000];
const FLOOD_SPANS = 200_000;

function measureTopRate(): Promise<number> {
  const { requests, spans, runs } = traffic(FLOOD_SPANS);
  heading(`The top rate, stored, analysed and sealed, over ${whole(spans)} spans`);
  return withServer(async (url) => {
    const began = performance.now();
    await sendAll(url, requests);
    const rate = (1000 * spans) / ((await allDone(url, url, runs)) - began);
    line(`${whole(rate)} spans/s`);
    return rate;
  });
}

const [duration = "60", only, topRate] = process.argv.slice(2);
const seconds = Number(duration);
if (only !== "background") await timeBesideLongRun(seconds, Number(topRate ?? (await measureTopRate())) / 2);
if (only !== "acknowledgement")
  for (const rate of BACKGROUND_RATES) if (await timeBackgroundAnalysis(seconds, rate)) break;
