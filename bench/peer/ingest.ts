import { inNewFolder } from "../support/folder.ts";
import { atLeast, figure, heading, line, whole } from "../support/report.ts";
import { checkHolds, selectOne, withEngine } from "../support/store.ts";
import { secondsOf } from "../support/timing.ts";
import { type Traffic, traffic } from "../support/traffic.ts";
import { whileRunning } from "./contender.ts";
import { bytesIn } from "./disk.ts";
import { headwater } from "./headwater.ts";
import { BATCH_ROWS, secondsAtTheLimit } from "./limit.ts";
import { phoenix } from "./phoenix.ts";
import { secondsThroughKafka } from "./through-kafka.ts";

/** Traffic is made beforehand, enough for about this rate. */
const SPANS_A_SECOND = 5000;
/** Phoenix is sent whole runs in waves, so that sending can stop after any. A run takes it some seconds, too. */
const WAVE_SPANS = 2500;

function rateOf(name: string, spans: number, seconds: number): number {
  line(`${name}: ${figure(spans / seconds)} spans/s (${whole(spans)} in ${figure(seconds)} s)`);
  return spans / seconds;
}

function timeHeadwater(sent: Traffic): Promise<Record<"stored" | "done" | "limit", number>> {
  const { spans } = sent;
  return inNewFolder(async (folder) => {
    const rates = await whileRunning(headwater, folder, async (server) => {
      const began = performance.now();
      const stored = rateOf("Headwater, fsynced and readable", spans, await secondsOf(() => server.store([sent])));
      const done = rateOf("Headwater, also analysed and sealed", spans, ((await server.settle()) - began) / 1000);
      return { stored, done };
    });
    line(`Its data folder: ${whole(bytesIn(folder) / spans)} bytes a span`);
    await withEngine(folder, async (engine) => {
      await checkHolds(engine, spans);
      const sealed = Number(await selectOne(engine, "SELECT sum(length(digests)) FROM seals"));
      if (sealed !== spans) throw new Error(`${spans} spans were acknowledged, but ${sealed} were sealed.`);
    });
    const inserting = await secondsAtTheLimit(folder, spans);
    return { ...rates, limit: rateOf(`The limit, in batches of ${whole(BATCH_ROWS)} rows`, spans, inserting) };
  });
}

/** Gives the waves that Phoenix took, and leaves its store in the folder. */
export async function compareIngest(duration: number, phoenixFolder: string, withKafka: boolean): Promise<Traffic[]> {
  const sent = traffic(duration * SPANS_A_SECOND);
  heading(`Ingest, at ${whole(sent.bytes / sent.spans)} bytes a span as protobuf`);
  const { stored, done, limit } = await timeHeadwater(sent);
  if (withKafka) {
    const kafka = rateOf("Headwater through Kafka, readable", sent.spans, await secondsThroughKafka(sent));
    atLeast("Kafka against embedded", kafka / stored, 0.5, "times");
  }

  const taken: Traffic[] = [];
  function* waves(): Generator<Traffic> {
    for (const end = performance.now() + 1000 * duration; performance.now() < end; ) {
      taken.push(traffic(WAVE_SPANS));
      yield taken[taken.length - 1];
    }
  }
  const seconds = await whileRunning(phoenix, phoenixFolder, (server) => secondsOf(() => server.store(waves())));
  const theirs = rateOf("Phoenix, readable (it does not fsync)", taken.length * WAVE_SPANS, seconds);
  atLeast("Analysed and sealed, against Phoenix", done / theirs, 60, "times");
  atLeast("Analysed and sealed, against the limit", done / limit, 0.3, "times");
  return taken;
}
