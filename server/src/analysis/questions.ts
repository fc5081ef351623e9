import type { Question } from "@headwater/analyzer";
import { UnavailableError } from "@headwater/collector";
import { type ExportFormat, InputError, NotFoundError, type Spectrum } from "@headwater/model";
import type { Store, StoredRun } from "@headwater/store";
import { LRUCache } from "lru-cache";
import type { Metrics } from "../metrics.ts";
import { firstViewKey } from "./first-view.ts";
import type { Lane } from "./lane.ts";
import { readRuns } from "./read-runs.ts";
import { type AskTask, type Settings, stampOf, subjectOf } from "./tasks.ts";

const MOST_WAITING = 100;

/** Answers questions about a run from all the records that have been acknowledged. */
export class Questions {
  /** An analysis stays in the thread that made it, so a run's questions keep going to the same one. */
  readonly #laneOfRun = new LRUCache<string, Lane>({ max: 128 });

  constructor(
    private readonly store: Store,
    private readonly lanes: Lane[],
    private readonly settings: Settings,
    private readonly metrics: Metrics,
  ) {}

  /** The answer, as JSON. */
  async ask(reference: string, question: Question): Promise<Uint8Array> {
    const run = await this.store.resolveRun(reference);
    const spectrum = await this.store.spectrumFor(run.id);
    // What is stored was worked out without other runs as evidence.
    const key = spectrum ? undefined : firstViewKey(run, question);
    const stored = key && (await this.store.readFirstView(run.id, key, stampOf(this.settings)));
    const analysed = this.#analyse(run, question, spectrum);
    if (!stored) return analysed;
    // The analysis goes ahead all the same, to be ready for the questions that follow.
    analysed.catch(() => {});
    return stored;
  }

  async export(reference: string, format: ExportFormat): Promise<{ run: StoredRun; bytes: Uint8Array }> {
    const run = await this.store.resolveRun(reference);
    // No export depends on the spectrum, but with it the worker can use the analysis that it has.
    const bytes = await this.#analyse(run, { ask: "export", format }, await this.store.spectrumFor(run.id));
    return { run, bytes };
  }

  /** It throws if too many wait there. */
  laneFor(runId: string): Lane {
    const lane = this.#laneOfRun.get(runId) ?? this.lanes.reduce((a, b) => (b.load < a.load ? b : a));
    this.#laneOfRun.set(runId, lane);
    if (lane.load >= MOST_WAITING) {
      this.metrics.overloads.inc({ reason: "questions" });
      throw new UnavailableError("Too many questions are waiting for an analysis. Ask again shortly.");
    }
    return lane;
  }

  async #analyse(run: StoredRun, question: AskTask["question"], spectrum: Spectrum | undefined): Promise<Uint8Array> {
    const { store, settings } = this;
    const reply = await this.laneFor(run.id).inTurn(async (worker) => {
      const task = { project: store.project, subject: subjectOf(run), question, spectrum, settings };
      let reply = await worker.ask(task);
      this.metrics.questions.inc({ cache: reply.kind === "needs-records" ? "miss" : "hit" });
      while (reply.kind === "needs-records") {
        reply = await worker.ask({ ...task, records: await readRuns(store, [run], settings) });
      }
      return reply;
    });
    if (reply.kind === "refused")
      throw reply.notFound ? new NotFoundError(reply.message) : new InputError(reply.message);
    return reply.bytes;
  }
}
