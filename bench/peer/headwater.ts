import { allDone, sendAll, serve } from "../ingest/client.ts";
import type { Traffic } from "../ingest/traffic.ts";
import type { Running } from "./contender.ts";

/** Embedded, with its defaults, so redaction, analysis and sealing are on. */
export async function headwater(folder: string): Promise<Running> {
  const { pid, said, stop } = await serve({ HEADWATER_DATA: folder });
  const [url] = said;
  let runs = 0;

  function* requestsOf(waves: Iterable<Traffic>): Generator<Uint8Array> {
    for (const wave of waves) {
      runs += wave.runs;
      yield* wave.requests;
    }
  }

  async function read(path: string): Promise<string> {
    const reply = await fetch(url + path);
    if (!reply.ok) throw new Error(`Headwater answered ${path} with ${reply.status}.`);
    return reply.text();
  }

  return {
    pid,
    stop,
    // A 200 follows the fsync.
    store: (waves) => sendAll(url, requestsOf(waves)),
    settle: () => allDone(url, url, runs),
    async opener() {
      const run = `/api/ui/runs/${JSON.parse(await read("/api/v1/runs")).runs[0].id}`;
      return async () => (await read(`${run}/opening`)) + (await read(`${run}/graph`));
    },
  };
}
