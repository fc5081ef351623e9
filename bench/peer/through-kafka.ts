import { setTimeout as sleep } from "node:timers/promises";
import { metric, sendAll, serve, startStack } from "../support/client.ts";
import type { Traffic } from "../support/traffic.ts";
import type { Running } from "./contender.ts";

/** One process with every role, beside a broker and a ClickHouse server. */
export async function throughKafka<Result>(work: (server: Pick<Running, "store">) => Promise<Result>): Promise<Result> {
  const stack = await startStack();
  try {
    const server = await serve(stack.settings);
    const [url] = server.said;
    let sent = 0;
    function* requestsOf(waves: Iterable<Traffic>): Generator<Uint8Array> {
      for (const wave of waves) {
        sent += wave.spans;
        yield* wave.requests;
      }
    }
    async function store(waves: Iterable<Traffic>): Promise<void> {
      await sendAll(url, requestsOf(waves));
      // A 200 says only that the broker has them.
      while ((await metric(url, "headwater_written_records_total")) < sent) await sleep(100);
      const held = Number(await stack.ask("SELECT count() FROM headwater.records"));
      if (held < sent) throw new Error(`${sent} spans were written, but ${held} can be read.`);
    }
    return await work({ store }).finally(server.stop);
  } finally {
    await stack.stop();
  }
}
