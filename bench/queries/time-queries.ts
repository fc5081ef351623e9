import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ANALYZER_VERSION } from "@headwater/analyzer";
import { plural } from "@headwater/model";
import { ascending } from "d3";
import { get, serve } from "../support/client.ts";
import { inNewFolder } from "../support/folder.ts";
import { cpuSecondsOf } from "../support/processes.ts";
import { figure, heading, line, under, whole } from "../support/report.ts";
import { selectOne, withEngine } from "../support/store.ts";
import { secondsOf } from "../support/timing.ts";
import { buildStore, TIMES } from "./build-store.ts";
import { DAYS } from "./multiply.ts";
import { type Kinds, questions } from "./questions.ts";

const TARGET_MS = 500;
const ASKS = 20;
/** A slow kind is asked fewer times. */
const SECONDS_A_KIND = 3;

/** Builds a store of so many spans, and times questions across its runs. */
export async function timeQueries(spans: number, kept: string | undefined, kinds: RegExp): Promise<void> {
  heading(`Questions across runs, over ${whole(spans)} spans`);
  async function timeIn(folder: string): Promise<void> {
    if (!existsSync(join(folder, "clickhouse")))
      line(`Built the store in ${figure(await secondsOf(() => buildStore(folder, spans)))} s.`);
    await timeQueriesOn(folder, kinds);
  }
  await (kept ? timeIn(kept) : inNewFolder(timeIn));
}

/** For a folder that `buildStore` has filled. */
async function timeQueriesOn(folder: string, kinds: RegExp): Promise<void> {
  const [runs, steps, seedRunIds] = await withEngine(folder, async (engine) => {
    // The copies have no records to be analysed again from, as a later analyzer or their new evidence would have them.
    await engine.command(`ALTER TABLE runs UPDATE analyzer_version = ${ANALYZER_VERSION}, spectrum = ''
      WHERE analyzer_version != ${ANALYZER_VERSION} OR spectrum != '' SETTINGS mutations_sync = 1`);
    return Promise.all(
      ["count() FROM runs FINAL", "count() FROM steps", `DISTINCT trace_id FROM records LIMIT ${ASKS}`].map((sql) =>
        selectOne(engine, `SELECT ${sql}`),
      ),
    );
  });
  line(`It has ${whole(Number(runs))} runs and ${whole(Number(steps))} steps, over ${DAYS} days.`);
  line(
    `One run in ${TIMES} was sent to the server. The rest are SQL copies of those, with other ids, values and times,`,
  );
  line(
    "in runs, steps and trace_keys. Records and seals are not copied, so a run is opened from a small table of them.",
  );

  // With a cap so high that a slow question is timed, and not refused.
  const began = performance.now();
  const { pid, said, stop } = await serve({ HEADWATER_DATA: folder, HEADWATER_MAX_QUERY_SECONDS: "600" });
  const [url] = said;
  const secondsSoFar = (): string => figure((performance.now() - began) / 1000);

  async function read<Reply>(path: string): Promise<Reply> {
    const reply = await fetch(url + path);
    if (!reply.ok) throw new Error(`${path} got ${reply.status}: ${await reply.text()}`);
    return reply.json() as Promise<Reply>;
  }

  async function time(pathOf: (n: number) => string): Promise<{ p95: number; rest: string }> {
    const times: number[] = [];
    const [cpuBefore, end] = [cpuSecondsOf(pid), performance.now() + 1000 * SECONDS_A_KIND];
    while (times.length < ASKS && performance.now() < end)
      times.push(1000 * (await secondsOf(() => read(pathOf(times.length)))));
    const cpu = (1000 * (cpuSecondsOf(pid) - cpuBefore)) / times.length;
    const [p50, p95] = [0.5, 0.95].map((share) => times.sort(ascending)[Math.ceil(share * times.length) - 1]);
    return {
      p95,
      rest: `asked ${plural(times.length, "time")}, ${figure(cpu)} ms of CPU each, p50 ${figure(p50)} ms, p95`,
    };
  }

  try {
    const ready = secondsSoFar();
    await read("/api/v1/runs");
    line(`The server was ready after ${ready} s, and had listed runs after ${secondsSoFar()} s.`);
    await sleep(3000);
    if (/^headwater_analyses_total\S* [1-9]/m.test(await get(`${url}/metrics`)))
      throw new Error("The server is analysing the store's runs again.");

    const wanted = (all: Kinds): [string, Kinds[string]][] => Object.entries(all).filter(([kind]) => kinds.test(kind));
    const { targeted, others } = await questions(read, seedRunIds.split("\n"));
    for (const [kind, pathOf] of wanted(targeted)) {
      const { p95, rest } = await time(pathOf);
      under(`${kind}, ${rest}`, p95, TARGET_MS, "ms");
    }
    line("These have no target:");
    for (const [kind, pathOf] of wanted(others)) {
      const { p95, rest } = await time(pathOf);
      line(`       ${kind}, ${rest}: ${figure(p95)} ms`);
    }
  } finally {
    await stop();
  }
}
