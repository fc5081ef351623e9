// Today's code opens what each release stored. If this fails, mend the code: see docs/compatibility.md.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PAGE_LAYOUT, readBundle, renderPage } from "@headwater/audit";
import { canonicalJson, DEFAULT_LIMITS, isAnnotation } from "@headwater/model";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { intakeOf } from "../../server/src/intake.ts";
import { createLog } from "../../server/src/log.ts";
import { RunFeed } from "../../server/src/pipeline/kafka/run-feed.ts";
import { writeBatch } from "../../server/src/pipeline/kafka/writer.ts";
import { openStorage } from "../../server/src/storage.ts";
import { runAgent } from "../support/agent-process.ts";
import { withKey } from "../support/keys.ts";
import { filesHolding } from "../support/on-disk.ts";
import { run, scratchFolder } from "../support/process.ts";
import { runsIn } from "../support/round-trip.ts";
import { runHeadwater, startService } from "../support/service.ts";
import { otlpSpan, sendSpans } from "../support/spans.ts";
import { expectSpoolDelivered, RELEASES } from "./releases.ts";
import { payingRun, send } from "./traffic.ts";
import { startWebhook } from "./webhook.ts";

const SOON = { timeout: 50_000 };
/** Of an attribute that Headwater does not know. */
const UNKNOWN_VALUE = "9007199254740993";

const recordsIn = (otlp) =>
  runsIn("run.json", otlp)
    .flatMap(({ records }) => records.filter((record) => !isAnnotation(record)).map(canonicalJson))
    .sort();

function batchOf(messages) {
  const received = messages.map(({ key, value, headers }) => ({
    key: Buffer.from(key, "base64"),
    value: Buffer.from(value, "base64"),
    headers,
  }));
  return { messages: received, term: { partitions: [1] }, commit: async () => true, lasts: () => true };
}

test("there is a release to open", () => expect(RELEASES).not.toEqual([]));

describe.each(RELEASES)("$version", ({ path, read }) => {
  const { projects, revokedKey, erasedText, annotation } = JSON.parse(read("contents.json"));
  const kafka = JSON.parse(read("kafka.json"));

  const OPENINGS = {
    async "data directory"(dataDir) {
      mkdirSync(dataDir);
      return run("tar", ["-xzf", path("data.tar.gz"), "--no-same-owner", "-C", dataDir]);
    },
    backup: (dataDir) => runHeadwater(["restore", path("backup"), "--data", dataDir]),
  };

  describe.each(Object.keys(OPENINGS))("its %s", (source) => {
    let service: Awaited<ReturnType<typeof startService>>;
    let webhook: Awaited<ReturnType<typeof startWebhook>>;
    let scratch: ReturnType<typeof scratchFolder>;
    const as = (project) => withKey(service, projects[project].key);
    const counts = async (project) => (await as(project).json("/api/v1/audit/records")).counts;
    const exported = async (project, id) => (await as(project).fetch(`/api/v1/runs/${id}/export/otlp`)).text();

    beforeAll(async () => {
      scratch = scratchFolder();
      const [dataDir, alerts] = ["data", "alerts.json"].map((name) => join(scratch.path, name));
      expect(await OPENINGS[source](dataDir)).toMatchObject({ status: 0 });
      webhook = await startWebhook(alerts);
      service = await startService({ dataDir, args: ["--auth", "required", "--alerts", alerts] });
    });
    afterAll(async () => {
      await service?.kill();
      webhook?.close();
      scratch.remove();
    });

    test.each(Object.keys(projects))("holds the runs, rules and log of project %s", async (project) => {
      const { runs, holds, retention, records, accessLog } = projects[project];
      const get = (route) => as(project).json(`/api/v1/${route}`);
      expect(await counts(project)).toMatchObject(records);
      expect(await get("audit/access")).toMatchObject({ entries: accessLog, unsound: [] });
      expect(await get("holds")).toMatchObject({ holds });
      expect(await get("retention")).toMatchObject(retention);
      await expect.poll(async () => (await get("runs")).runs.map(({ id }) => id).sort(), SOON).toEqual(runs);
      await expect.poll(() => get("trends"), SOON).toMatchObject({ all: { total: { runs: runs.length } }, unmeasuredRuns: 0 });
      for (const id of runs.filter((one) => one !== "erased")) {
        expect(recordsIn(await exported(project, id))).toEqual(recordsIn(read(`sent/${id}.json`)));
        expect((await get(`runs/${id}/why`)).arguments).toContainEqual(
          expect.objectContaining({ value: 412.5, grounding: "copied" }),
        );
      }
    });

    test("keeps an annotation, a hold's force and a key's revocation", async () => {
      expect((await as("shop").json("/api/v1/runs/paid/report")).annotations).toMatchObject([annotation]);
      const erasure = await as("shop").fetch("/api/v1/erasures", { method: "POST", body: '{"run": "paid"}' });
      expect(await erasure.text()).toContain("Case 114");
      expect((await withKey(service, revokedKey).fetch("/api/v1/runs")).status).toBe(401);
    });

    test("gains nothing from records that are sent again, and what was erased stays so", async () => {
      expect(read("sent/erased.json")).toContain(erasedText);
      for (const [project, { runs, records }] of Object.entries(projects)) {
        for (const id of runs) await send(as(project), read(`sent/${id}.json`));
        expect(await counts(project)).toMatchObject(records);
      }
      expect(await exported("shop", "erased")).toContain("Ticket 12");
      expect(filesHolding(service.dataDir, erasedText)).toEqual([]);
    });

    test("alerts of a new run, and not again of an old one that grows", async () => {
      const [{ traceId, spanId }] = JSON.parse(read("sent/paid.json")).resourceSpans[0].scopeSpans[0].spans;
      const summary = async () => (await as("shop").json("/api/v1/runs")).runs.find(({ id }) => id === "paid");
      const before = await summary();
      await sendSpans(as("shop"), [otlpSpan({ traceId, parentSpanId: spanId, at: 8 })]);
      await expect.poll(summary, SOON).not.toEqual(before);
      await send(as("shop"), payingRun("fresh"));
      await expect.poll(() => webhook.posts.join(), SOON).toContain("/runs/fresh");
      expect(webhook.posts).toHaveLength(1);
    });

    // None of these depends on how the store was opened.
    if (source === "data directory") {
      test("takes its TypeScript spool", async () => {
        const spool = join(scratch.path, "spool");
        const deliver = () => runAgent({ url: service.url, apiKey: projects.shop.key, spool }, "");
        await expectSpoolDelivered(path("spool-typescript"), spool, as("shop"), deliver);
      });

      test("takes its Kafka records", async () => {
        await service.kill();
        const database = await openStorage({ dataDir: service.dataDir });
        const deadLetters = [];
        await writeBatch(batchOf(kafka.records), {
          intakeOf: (project) => intakeOf(database.project(project)),
          announce: async () => {},
          publisher: { publish: async (_topic, messages) => deadLetters.push(...messages) },
          metrics: { written: { inc() {} }, deadLetters: { inc() {} } },
          limits: DEFAULT_LIMITS,
          log: createLog(),
          signal: AbortSignal.timeout(SOON.timeout),
        }).finally(() => database.close());
        await service.start();
        expect(deadLetters).toEqual([]);
        expect(recordsIn(await exported("shop", "queued"))).toEqual(recordsIn(read("sent/queued.json")));
      });

      test("erases what it stored as structure, and leaves what is left of a run that is stored today", async () => {
        const post = (project, path, body) =>
          as(project).json(`/api/v1/${path}`, { method: "POST", body: JSON.stringify(body) });
        const [{ traceId }] = JSON.parse(read("sent/paid.json")).resourceSpans[0].scopeSpans[0].spans;
        const asTwin = (text) => text.replaceAll(traceId, "a".repeat(32)).replaceAll(/\\?"paid\\?"/g, '"twin"');
        await send(as("shop"), asTwin(read("sent/paid.json")));
        expect(filesHolding(service.dataDir, UNKNOWN_VALUE)).not.toEqual([]);

        const erasures = Object.entries(projects).map(async ([project, { holds }]) => {
          for (const { id } of holds) await post(project, `holds/${id}/release`, {});
          const { runs } = await as(project).json("/api/v1/runs");
          const ids = new Set([...runs.map(({ id }) => id), ...(project === "shop" ? ["twin"] : [])]);
          await Promise.all([...ids].map((run) => post(project, "erasures", { run, confirm: true })));
        });
        await Promise.all(erasures);
        await send(as("shop"), read("sent/paid.json"));
        expect(filesHolding(service.dataDir, UNKNOWN_VALUE)).toEqual([]);
        const left = async (id) =>
          recordsIn(asTwin(await exported("shop", id))).filter((one) => !one.includes("erasure."));
        expect(await left("paid")).toEqual(expect.arrayContaining(await left("twin")));

        const file = join(scratch.path, "erased.json");
        writeFileSync(file, await (await as("shop").fetch("/api/v1/runs/paid/bundle")).text());
        const args = ["audit", "verify", file, "--key", path("checkpoint.json"), "--json"];
        const { stdout } = await runHeadwater(args);
        const notices = [expect.stringContaining("stand-ins")];
        expect(JSON.parse(stdout)).toMatchObject({ problems: [], notices, verified: true });
      });
    }

    test("seals what is new onto the old log, and passes the audit", async () => {
      await expect.poll(async () => (await counts("shop")).unsealed, SOON).toBe(0);
      for (const [project, { key }] of Object.entries(projects)) {
        const kept = project === "shop" ? ["--checkpoint", path("checkpoint.json")] : [];
        const args = ["audit", "check", "--json", "--url", service.url, ...kept];
        const { stdout } = await runHeadwater(args, { env: { HEADWATER_API_KEY: key } });
        expect(JSON.parse(stdout)).toMatchObject({ intact: true, problems: [] });
      }
      expect((await counts("shop")).sealed).toBeGreaterThan(projects.shop.records.sealed);
      expect((await as("shop").fetch("/api/v1/runs/erased/bundle")).status).toBe(200);
    });
  });

  test("its Kafka notice of a changed run reaches the analyzer, and one in a later format does not", async () => {
    const changed = vi.fn();
    const of = (project) => ({ runChanged: (id) => changed(project, id) });
    const analyzer = { of, forgetWaiting() {}, follow() {}, lagMs: () => 0, waitingRuns: () => 0 };
    const later = kafka.runs.map((one) => ({ ...one, headers: { ...one.headers, "headwater-format": "run/99" } }));
    await new RunFeed(analyzer, async () => {}, new AbortController().signal).take(batchOf([...kafka.runs, ...later]));
    expect(changed.mock.calls).toEqual([["shop", "queued"]]);
  });

  test.each(["bundle.json", "bundle.html"])("its %s verifies under a checkpoint's key", async (name) => {
    const { stdout } = await runHeadwater(["audit", "verify", path(name), "--key", path("checkpoint.json"), "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ problems: [], verified: true, pinnedKey: expect.any(String) });
  });

  test("its bundle gives the same page, unless PAGE_LAYOUT has been raised", () => {
    const { bundle, page } = readBundle(read("bundle.html"), "The file");
    expect(bundle.about.page.layout < PAGE_LAYOUT ? page : renderPage(bundle)).toBe(page);
  });
});
