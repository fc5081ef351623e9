import { inNewFolder } from "../support/folder.ts";
import { atLeast, figure, heading, line, whole } from "../support/report.ts";
import { checkHolds, withEngine } from "../support/store.ts";
import { secondsOf } from "../support/timing.ts";
import { type Traffic, traffic } from "../support/traffic.ts";
import { type Running, whileRunning } from "./contender.ts";
import { headwater } from "./headwater.ts";
import { BATCH_ROWS, secondsAtTheLimit } from "./limit.ts";
import { phoenix } from "./phoenix.ts";
import { throughKafka } from "./through-kafka.ts";

/** A wave is whole runs, so that sending can stop after any. */
const WAVE_SPANS = 2500;
/** Traffic is made beforehand, enough for this rate. */
const TOP_RATE = 10_000;

interface Taken {
  waves: Traffic[];
  spans: number;
  seconds: number;
}

/** No wave begins after the time is up, and the clock stops when the last span can be read. */
async function offer(server: Pick<Running, "store">, waves: Traffic[], duration: number): Promise<Taken> {
  const end = performance.now() + 1000 * duration;
  const taken: Traffic[] = [];
  function* untilTheEnd(): Generator<Traffic> {
    for (const wave of waves) {
      if (performance.now() > end) return;
      taken.push(wave);
      yield wave;
    }
    line("The traffic ran out early. Raise TOP_RATE.");
  }
  const seconds = await secondsOf(() => server.store(untilTheEnd()));
  return { waves: taken, spans: taken.length * WAVE_SPANS, seconds };
}

function rateOf(name: string, spans: number, seconds: number): number {
  line(`${name}: ${figure(spans / seconds)} spans/s (${whole(spans)} in ${figure(seconds)} s)`);
  return spans / seconds;
}

/** Gives the waves that Phoenix took, and leaves its store in the folder. */
export async function compareIngest(duration: number, phoenixFolder: string): Promise<Traffic[]> {
  const waves = Array.from({ length: Math.ceil((duration * TOP_RATE) / WAVE_SPANS) }, () => traffic(WAVE_SPANS));
  heading(`Ingest for ${duration} s, at ${whole(waves[0].bytes / waves[0].spans)} bytes a span as protobuf`);

  const { ours, limit } = await inNewFolder(async (folder) => {
    const { spans, seconds, catchingUp } = await whileRunning(headwater, folder, async (server) => ({
      ...(await offer(server, waves, duration)),
      catchingUp: await secondsOf(server.settle),
    }));
    await withEngine(folder, (engine) => checkHolds(engine, spans));
    const ours = rateOf("Headwater, fsynced and readable", spans, seconds);
    rateOf("Headwater, also analysed and sealed", spans, seconds + catchingUp);
    const inserting = await secondsAtTheLimit(folder, spans);
    return { ours, limit: rateOf(`The limit, in batches of ${whole(BATCH_ROWS)} rows`, spans, inserting) };
  });
  const queued = await throughKafka((server) => offer(server, waves, duration));
  const kafka = rateOf("Headwater through Kafka, readable", queued.spans, queued.seconds);
  const peer = await whileRunning(phoenix, phoenixFolder, (server) => offer(server, waves, duration));
  const theirs = rateOf("Phoenix, readable (it does not fsync)", peer.spans, peer.seconds);

  atLeast("Against Phoenix", ours / theirs, 20, "times");
  atLeast("Against the limit", ours / limit, 0.5, "times");
  atLeast("Kafka against embedded", kafka / ours, 0.5, "times");
  return peer.waves;
}
