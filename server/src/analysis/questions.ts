import { randomUUID } from "node:crypto";
import type { Question } from "@headwater/analyzer";
import { UnavailableError } from "@headwater/collector";
import { type ExportFormat, LimitError, type Limits, type Spectrum } from "@headwater/model";
import type { Attempt, Store, StoredRun } from "@headwater/store";
import { LRUCache } from "lru-cache";
import type { Metrics } from "../metrics.ts";
import { OverCapError } from "../processes/capped-process.ts";
import { type FirstView, isInFirstView, viewKey } from "./first-view.ts";
import { followIn, readRuns } from "./read-runs.ts";
import { overCap, type Refusal, refusalOf, refusalStamp, stillHolds, storedRefusal } from "./refusals.ts";
import { type AskTask, digestOf, keyOf, type ParsedFile, type Settings, stampOf } from "./tasks.ts";
import type { Tiers, Worker, Workers } from "./workers.ts";

const MOST_WAITING = 200;
const HEAVY_FILE_BYTES = 8 * 2 ** 20;

type Act<Result> = (worker: Worker, tier: keyof Tiers) => Promise<Result>;

/** The work that somebody waits for. A question is answered from all the records that have been acknowledged. */
export class Questions {
  /** By run and question. An export, say, can pass a cap that the run's summary keeps to. */
  readonly #refusals = new LRUCache<string, Refusal>({ max: 1000 });

  constructor(
    private readonly store: Store,
    private readonly workers: Workers,
    private readonly settings: Settings,
    private readonly metrics: Metrics,
  ) {}

  /** The answer, as JSON. To find a long run costs more than most answers, so several questions can share that. */
  async ask(named: string | StoredRun, question: Question): Promise<Uint8Array> {
    const { store, settings } = this;
    const run = typeof named === "string" ? await store.resolveRun(named) : named;
    const view = isInFirstView(run, question) ? await store.readNote<FirstView>(run.id, "view", stampOf(settings)) : {};
    const stored = view?.[viewKey(run, question)];
    const analysed = this.#analyse(run, question);
    if (!stored) return analysed;
    // The analysis goes ahead all the same, to be ready for the questions that follow.
    analysed.catch(() => {});
    return Buffer.from(stored);
  }

  async export(reference: string, format: ExportFormat): Promise<{ run: StoredRun; bytes: Uint8Array }> {
    const { store, settings } = this;
    const run = await store.resolveRun(reference);
    // This one needs no analysis, so it is tried even for a run that has none.
    const asRecords: Act<Uint8Array> = async (worker) =>
      worker.call("exportRecords", undefined, await readRuns(store, [run], settings, worker));
    if (format === "otlp") return { run, bytes: await this.#remembering(run, format, asRecords) };
    return { run, bytes: await this.#analyse(run, { ask: "export", format }) };
  }

  parseFile({ name, bytes }: { name: string; bytes: Uint8Array }, limits: Limits): Promise<ParsedFile> {
    const parse: Act<ParsedFile> = (worker) => worker.call("parseFile", { name, limits }, [bytes]);
    return this.#inTurn(randomUUID(), bytes.length > HEAVY_FILE_BYTES ? "heavy" : "quick", parse).catch((error) => {
      throw error instanceof OverCapError
        ? new LimitError(overCap(`${name}: reading it`, error, this.workers.caps))
        : error;
    });
  }

  /** For work that analyses the run. `act` is called again, with another worker, if the first was too small. */
  async about<Result>(run: StoredRun, question: unknown, act: Act<Result>): Promise<Result> {
    const check = async (): Promise<void> => {
      const refusal = await storedRefusal(this.store, run, refusalStamp(this.settings, this.workers.caps));
      if (refusal) throw new LimitError(refusal.message);
    };
    await check();
    return this.#remembering(run, question, async (worker, tier) => {
      // The wait for a heavy process may have been long.
      if (tier === "heavy") await check();
      return act(worker, tier);
    });
  }

  #analyse(run: StoredRun, question: AskTask["question"]): Promise<Uint8Array> {
    const { store, settings } = this;
    return this.about(run, question, async (worker) => {
      const { result, isReused } = await followIn(worker, { store, settings }, run, {
        call: (task, records) => worker.call("ask", { ...task, question }, records),
        spectrumFor: (attempt, run) => this.#spectrumFor(attempt, run),
      });
      this.metrics.questions.inc({ cache: isReused ? "hit" : "miss" });
      return result;
    });
  }

  /** The one that the run's summary had, so that the answer agrees with the list. */
  async #spectrumFor(attempt: Attempt, run: StoredRun): Promise<Spectrum> {
    const stored = await this.store.readNote<Spectrum & { revision: string }>(
      run.id,
      "spectrum",
      stampOf(this.settings),
    );
    return stored?.revision === run.revision ? stored : this.store.spectrumFor(attempt);
  }

  async #remembering<Result>(run: StoredRun, question: unknown, act: Act<Result>): Promise<Result> {
    const { store, workers } = this;
    const key = digestOf([run.id, question]);
    const check = (): void => {
      const refusal = this.#refusals.get(key);
      if (stillHolds(refusal, run)) throw new LimitError(refusal.message);
    };
    check();
    const first = workers.isHeavy(store.project, run) ? "heavy" : "quick";
    return this.#inTurn(keyOf(store.project, run), first, async (worker, tier) => {
      check();
      // An earlier question may have found that out while this one waited.
      if (tier === "quick" && workers.isHeavy(store.project, run)) throw new OverCapError("seconds");
      return act(worker, tier).catch((error) => {
        if (!(error instanceof OverCapError)) throw error;
        workers.noteHeavy(store.project, run);
        if (tier === "quick") throw error;
        const message = overCap("Answering this about the run", error, workers.caps);
        this.#refusals.set(key, refusalOf(run, message));
        throw new LimitError(message);
      });
    });
  }

  async #inTurn<Result>(key: string, tier: keyof Tiers, act: Act<Result>): Promise<Result> {
    const { summaries, questions } = this.workers;
    // A long run's analysis is where its summary was made.
    const pool = tier === "heavy" && summaries.heavy.isReadyFor(key) ? summaries.heavy : questions[tier];
    if (pool.waiting >= MOST_WAITING) {
      this.metrics.overloads.inc({ reason: "questions" });
      throw new UnavailableError("Too many questions are waiting for an analysis. Ask again shortly.");
    }
    return pool
      .inTurn(key, (worker) => act(worker, tier))
      .catch((error) => {
        if (tier === "quick" && error instanceof OverCapError) return this.#inTurn(key, "heavy", act);
        throw error;
      });
  }
}
