// How long senders and readers wait on a busy embedded server. Usage: npm run bench -- latency [SECONDS] [TOP_RATE]
import { sendAll, withServer } from "../support/client.ts";
import { heading, line, whole } from "../support/report.ts";
import { secondsOf } from "../support/timing.ts";
import { traffic } from "../support/traffic.ts";
import { timeBackgroundAnalysis } from "./background.ts";
import { timeBesideLongRun } from "./long-run.ts";

/** The first is the target. The rest are tried until one holds. */
const BACKGROUND_RATES = [5000, 4000, 3000, 2000];
const FLOOD_SPANS = 200_000;

async function measureTopRate(): Promise<number> {
  const { requests, spans } = traffic(FLOOD_SPANS);
  heading(`The top rate, over ${whole(spans)} spans`);
  const rate = spans / (await withServer((url) => secondsOf(() => sendAll(url, requests))));
  line(`${whole(rate)} spans/s`);
  return rate;
}

const [seconds = 60, topRate] = process.argv.slice(2).map(Number);
await timeBesideLongRun(seconds, (topRate ?? (await measureTopRate())) / 2);
for (const rate of BACKGROUND_RATES) if (await timeBackgroundAnalysis(seconds, rate)) break;
