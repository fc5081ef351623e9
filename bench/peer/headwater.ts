import { allDone, get, sendAll, serve } from "../support/client.ts";
import type { Traffic } from "../support/traffic.ts";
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

  return {
    pid,
    stop,
    // A 200 follows the fsync.
    store: (waves) => sendAll(url, requestsOf(waves)),
    settle: () => allDone(url, url, runs),
    async opener() {
      const run = `${url}/api/ui/runs/${JSON.parse(await get(`${url}/api/v1/runs`)).runs[0].id}`;
      return async () => (await get(`${run}/opening`)) + (await get(`${run}/graph`));
    },
  };
}
