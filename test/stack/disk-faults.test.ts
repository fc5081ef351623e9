// For the long run: DISK_FAULTS=200 FAULTS_SEED=2 npx vitest run test/stack/disk-faults
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { openEmbeddedEngine } from "../../store/src/embedded/embedded-engine.ts";
import { select } from "../../store/src/engine/engine.ts";
import { filesHolding } from "../support/on-disk.ts";
import { runHeadwater, startService } from "../support/service.ts";
import { otlpRequest, toolSpan } from "../support/spans.ts";
import { failingDisk } from "./failing-disk.ts";
import { smallDisk } from "./small-disk.ts";
import { seeded } from "./traffic.ts";

const SEED = process.env.FAULTS_SEED ?? "1";
const FAULTS = Number(process.env.DISK_FAULTS ?? 12);
const ERASED_WORD = "forgetthisword";
/** The engine's names for the folder of a part that it is writing. */
const WORK = { "an insert": "tmp_insert", "a merge": "tmp_merge", "an erasure": "tmp_mut" };

const eventually = (read, message) => expect.poll(read, { timeout: 120_000, interval: 50, message });

const post = (server, path, body) =>
  server
    .fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body })
    .then((response) => response.text().then(() => response.status))
    .catch(() => "no answer");

/** Two senders, which never send a run again since that would hide a loss, and someone who erases some of their runs. */
function startTraffic(server) {
  const { hex, below } = seeded(`${SEED} traffic`);
  const traffic = { acknowledged: [], erased: [], refusals: [], stop };
  const doomed = [];
  let stopped = false;

  async function send() {
    for (; !stopped; await sleep(50)) {
      const [traceId, toErase] = [hex(16), doomed.length < 2];
      const step = () =>
        toolSpan("read", {}, `${hex(below(4000))} ${toErase && ERASED_WORD}`, { traceId, spanId: hex(8) });
      const spans = [step(), step(), step()];
      const status = await post(server, "/v1/traces", otlpRequest(spans));
      if (status === 200) traffic.acknowledged.push(...spans.map(({ spanId }) => spanId));
      else traffic.refusals.push(status);
      // One that was refused may have been stored all the same.
      if (toErase) doomed.push(traceId);
    }
  }

  async function erase() {
    for (; !stopped || doomed.length > 0; await sleep(100)) {
      if (doomed.length === 0) continue;
      const status = await post(server, "/api/v1/erasures", JSON.stringify({ run: doomed[0], confirm: true }));
      if (status === 200) traffic.erased.push(doomed[0]);
      if (status === 200 || status === 404) doomed.shift();
      else traffic.refusals.push(status);
    }
  }

  const [sending, erasing] = [Promise.all([send(), send()]), erase()];
  async function stop({ finishErasing = true } = {}) {
    stopped = true;
    await sending;
    if (finishErasing) await erasing.then(erase);
    doomed.length = 0;
  }
  return traffic;
}

/** Each strikes, and gives what lifts it. */
function faultsOn(server, disk, failing, below) {
  const limit = (bytes) => execFileSync("prlimit", [`--pid=${server.pid()}`, `--fsize=${bytes}:`]);
  const injected = (how) => Object.entries(WORK).map(([work, path]) => [work, () => failing.strike({ ...how, path })]);
  const named = (kind, list) => list.map(([work, strike]) => [`${kind} in ${work}`, strike]);
  const forAMoment = (keepUp, lift) => async () => {
    for (let times = 0; times < 10; times++) await sleep(50, keepUp());
    return lift;
  };
  return [
    ...(disk.kind ? [["another program fills the disk", forAMoment(() => disk.fill(0), disk.free)]] : []),
    [
      "a limit on file size",
      forAMoment(
        () => limit(below(100_000)),
        (isAlive) => isAlive && limit("unlimited"),
      ),
    ],
    ...named("a full disk", injected({ calls: "wn", errno: "ENOSPC", percent: 30 })),
    ...named("a quota", injected({ calls: "w", errno: "EDQUOT", percent: 100 })),
    ...named("a write that fails", injected({ calls: "w", errno: "EIO", percent: 10 })),
    ...named("a sync that fails", injected({ calls: "s", errno: "EIO", percent: 30 })),
    ...named("a write that is dropped in silence", injected({ calls: "w", percent: 10 })),
    [
      "I/O errors everywhere",
      async () => {
        const lift = await failing.strike({ calls: "wsrn", errno: "EIO", percent: 1 + below(20) });
        return sleep(1500, lift);
      },
    ],
  ];
}

test(`${FAULTS} disk faults lose nothing (seed ${SEED})`, { timeout: 120_000 + FAULTS * 30_000 }, async () => {
  const disk = smallDisk();
  onTestFinished(disk.remove);
  const failing = failingDisk(disk.folder);
  onTestFinished(failing.remove);
  const server = await startService({ args: ["--data", disk.folder], env: failing.env });
  onTestFinished(() => server.stop());
  const traffic = startTraffic(server);
  onTestFinished(() => traffic.stop({ finishErasing: false }));
  const { below, shuffled } = seeded(`${SEED} disk`);

  let [killed, log] = [0, ""];
  for (let done = 0, round = []; done < FAULTS; done++) {
    if (round.length === 0) round = shuffled(faultsOn(server, disk, failing, below));
    const [name, strike] = round.pop();
    const lift = await strike();
    await sleep(below(60));
    const isKilled = done % 3 === 2;
    if (isKilled) await server.kill();
    lift(!isKilled);
    if (isKilled) {
      killed++;
      log += server.stderr();
      await server.start();
    }
    const before = traffic.acknowledged.length;
    await eventually(() => traffic.acknowledged.length, `no recovery from ${name}`).toBeGreaterThan(before + 30);
  }
  await traffic.stop();
  log += server.stderr();
  const rolledBack = log.split("The store's disk failed").length - 1;

  expect(filesHolding(disk.folder, ERASED_WORD)).toEqual([]);
  const audit = await runHeadwater(["audit", "check", "--json", "--url", server.url]);
  await server.kill();
  const engine = await openEmbeddedEngine(disk.folder);
  onTestFinished(() => engine.close());
  const stored = new Set((await select(engine, "SELECT span_id FROM records")).map((row) => row.span_id));
  const lost = traffic.acknowledged.filter((id) => !stored.has(id)).length;
  const { acknowledged, erased, refusals } = traffic;
  const sizes = { acknowledged: acknowledged.length, erased: erased.length, refused: refusals.length };
  console.log({ faults: FAULTS, killed, rolledBack, ...sizes, lost });

  expect(lost).toBe(0);
  expect(JSON.parse(audit.stdout).problems).toEqual([]);
  expect(engine.damagedParts()).toEqual([]);
  const checks = await select(engine, "CHECK ALL TABLES");
  expect(checks.filter((part) => !part.is_passed)).toEqual([]);
  const failures = [...new Set(log.match(/ClickHouse refused[^"\\]*/g))].join("\n");
  expect(
    refusals.filter((status) => status !== 503 && status !== "no answer"),
    failures,
  ).toEqual([]);
  for (const count of [rolledBack, erased.length]) expect(count).toBeGreaterThan(0);
});
