import { allDone, sendAll, serve } from "../support/client.ts";
import { withEngine } from "../support/store.ts";
import { copiesOf, multiply } from "./multiply.ts";
import { seedTraffic } from "./seed.ts";

/** One run in so many really passes through the server. */
export const TIMES = 200;

export async function buildStore(folder: string, spans: number): Promise<void> {
  const seed = seedTraffic(spans / TIMES);
  const { said, stop } = await serve({ HEADWATER_DATA: folder });
  try {
    await sendAll(said[0], seed.requests);
    await allDone(said[0], said[0], seed.runs);
  } finally {
    await stop();
  }
  await withEngine(folder, (engine) => multiply(engine, copiesOf(TIMES - 1)));
}
