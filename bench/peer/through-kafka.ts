import { setTimeout as sleep } from "node:timers/promises";
import { metric, sendAll, serve, startStack } from "../support/client.ts";
import { secondsOf } from "../support/timing.ts";
import type { Traffic } from "../support/traffic.ts";

/** One process with every role, beside a broker and a ClickHouse server. */
export async function secondsThroughKafka({ requests, spans }: Traffic): Promise<number> {
  const stack = await startStack();
  try {
    const server = await serve(stack.settings);
    const [url] = server.said;
    return await secondsOf(async () => {
      await sendAll(url, requests);
      // A 200 says only that the broker has them.
      while ((await metric(url, "headwater_written_records_total")) < spans) await sleep(100);
      const held = Number(await stack.ask("SELECT count() FROM headwater.records"));
      if (held < spans) throw new Error(`${spans} spans were written, but ${held} can be read.`);
    }).finally(server.stop);
  } finally {
    await stack.stop();
  }
}
