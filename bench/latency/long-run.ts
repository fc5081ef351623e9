// What a run of 100,000 events does to senders while it is analysed, and how soon it answers afterwards.
import { quantile, range } from "d3";
import { allDone, get, send, sendAll, withServer } from "../support/client.ts";
import { figure, heading, line, under, whole } from "../support/report.ts";
import { secondsOf } from "../support/timing.ts";
import { longRun, traffic } from "../support/traffic.ts";
import { sampleDuring, sendAtRate } from "./pace.ts";

const STEPS = 100_000;
const QUESTIONS = 100;

export async function timeBesideLongRun(seconds: number, rate: number): Promise<void> {
  const late = Math.ceil(2 * seconds);
  const [run, others] = [longRun(STEPS, late), traffic(seconds * rate)];
  const lateSpans = run.requests.splice(-late);
  await withServer(async (url) => {
    await sendAll(url, run.requests);
    await allDone(url, url, 1);
    const { id } = JSON.parse(await get(`${url}/api/v1/runs`)).runs[0];

    heading(`Acknowledgement at ${whole(rate)} spans/s for ${seconds} s, beside a run of ${whole(run.spans)} spans`);
    line("That run gains a span each second, so that it is analysed again and again.");
    const sending = sendAtRate(url, others, rate);
    await sampleDuring(sending, 1000, () => sendAll(url, lateSpans.splice(0, 1)));
    const waits = await sending;
    line(`${waits.length} requests: median ${whole(at(waits, 0.5))} ms, slowest ${whole(at(waits, 1))} ms`);
    under("p99", at(waits, 0.99), 150, "ms");

    for (const request of lateSpans) await send(url, request);
    await allDone(url, url, 1 + others.runs);
    await timeQuestions(`${url}/api/v1/runs/${id}`);
  });
}

async function timeQuestions(run: string): Promise<void> {
  heading(`Why and slice on that run, over HTTP, of ${QUESTIONS} steps spread through it`);
  line(`The first question: ${figure(await secondsOf(() => get(`${run}/why`)))} s`);
  const steps = range(1, STEPS, STEPS / QUESTIONS + 1);
  const questions = {
    Why: (step: number) => `why?event=${step}`,
    "The slice between two steps 50 apart": (step: number) => `slice?impact=${step}&causes=${step + 50}`,
  };
  for (const [name, pathOf] of Object.entries(questions)) {
    const times: number[] = [];
    for (const step of steps) times.push(1000 * (await secondsOf(() => get(`${run}/${pathOf(step)}`))));
    under(`${name}, p95`, at(times, 0.95), 100, "ms");
  }
  let bytes = 0;
  const all = await secondsOf(async () => {
    bytes = (await get(`${run}/slice?causes=refund_order`)).length;
  });
  under(`The slice of all that led to the last step (${whole(bytes / 1e6)} MB), once`, 1000 * all, 100, "ms");
}

const at = (values: number[], share: number): number => quantile(values, share) as number;
