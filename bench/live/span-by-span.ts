import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "d3";
import { sendAtRate } from "../latency/pace.ts";
import { allDone, metric, sendAll, serve, startStack } from "../support/client.ts";
import { inNewFolder } from "../support/folder.ts";
import { cpuSecondsOf } from "../support/processes.ts";
import { figure, heading, line, under, whole } from "../support/report.ts";
import { type Traffic, traffic, trickle } from "../support/traffic.ts";

/** So that a request has as many spans as a whole run does, and the two ways take as many requests. */
const RUNS_A_REQUEST = 25;
const SEALING_MS = 2000;

interface Setup {
  settings: Record<string, string>;
  /** Other processes whose time counts. */
  pids?: number[];
  stop?(): unknown;
}

const SETUPS: Record<string, (folder: string) => Promise<Setup>> = {
  Embedded: async (folder) => ({ settings: { HEADWATER_DATA: folder } }),
  async "With alert rules"(folder) {
    const receiver = createServer((_, res) => res.end()).listen(0, "127.0.0.1");
    await once(receiver, "listening");
    const webhook = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
    const file = join(folder, "alerts.yaml");
    writeFileSync(file, JSON.stringify(["finding", "incident"].map((on) => ({ name: on, on, webhook }))));
    return { settings: { HEADWATER_DATA: folder, HEADWATER_ALERTS: file }, stop: () => receiver.close() };
  },
  async "Behind Kafka, counting the broker and ClickHouse"() {
    const stack = await startStack();
    return { ...stack, pids: [stack.pid] };
  },
};

/** Each way has a server of its own, and the two run at the same time. */
export async function spanBySpan(runs: number): Promise<void> {
  heading(`${whole(runs)} runs of 25 spans, sent whole and a span a second`);
  const ways = trickle(runs, RUNS_A_REQUEST);
  const warming = traffic(2500);

  async function costOn({ settings, pids = [] }: Setup, sent: Traffic): Promise<{ seconds: number; told: string }> {
    const { said, pid, stop } = await serve(settings);
    const [url] = said;
    const cpu = (): number => sum([pid, ...pids], cpuSecondsOf);
    const analyses = (): Promise<number> => metric(url, 'headwater_analyses_total\\{result="ok"\\}');
    try {
      await sendAll(url, warming.requests);
      await allDone(url, url, warming.runs);
      const [analysesBefore, cpuBefore] = [await analyses(), cpu()];
      await sendAtRate(url, sent, runs);
      await allDone(url, url, warming.runs + runs);
      await sleep(SEALING_MS);
      const seconds = cpu() - cpuBefore;
      const each = ((await analyses()) - analysesBefore) / runs;
      return { seconds, told: `${figure(seconds)} s and ${figure(each)} analyses a run` };
    } finally {
      await stop();
    }
  }

  for (const [name, setUp] of Object.entries(SETUPS)) {
    const [sentWhole, trickled] = await Promise.all(
      [ways.whole, ways.byTheSpan].map((sent) =>
        inNewFolder(async (folder) => {
          const setup = await setUp(folder);
          return costOn(setup, sent).finally(() => setup.stop?.());
        }),
      ),
    );
    line(`${name}. Whole: ${sentWhole.told}. A span a second: ${trickled.told}.`);
    under("A span a second against whole", trickled.seconds / sentWhole.seconds, 2, "times");
  }
}
