import type { Question } from "@headwater/analyzer";
import { InputError, NotFoundError } from "@headwater/model";
import type { Store } from "@headwater/store";
import { LRUCache } from "lru-cache";
import type { Metrics } from "../metrics.ts";
import { type Settings, subjectOf } from "./tasks.ts";
import type { WorkerPool } from "./worker-pool.ts";

/** Answers questions about a run from all the records that have been acknowledged. */
export class Questions {
  /** An analysis stays in the thread that made it, so a run's questions keep going to the same one. */
  readonly #laneOfRun = new LRUCache<string, WorkerPool>({ max: 128 });

  constructor(
    private readonly store: Store,
    /** Pools of one thread each. */
    private readonly lanes: WorkerPool[],
    private readonly settings: Settings,
    private readonly metrics: Metrics,
  ) {}

  /** The answer, as JSON. */
  async ask(reference: string, question: Question): Promise<Uint8Array> {
    const run = await this.store.resolveRun(reference);
    const lane = this.#laneOfRun.get(run.id) ?? this.lanes.reduce((a, b) => (b.load < a.load ? b : a));
    this.#laneOfRun.set(run.id, lane);

    const spectrum = await this.store.spectrumFor(run.id);
    const task = { subject: subjectOf(run), question, spectrum, settings: this.settings };
    let reply = await lane.ask(task);
    this.metrics.questions.inc({ cache: reply.kind === "needs-records" ? "miss" : "hit" });
    while (reply.kind === "needs-records") {
      reply = await lane.ask({ ...task, records: await this.store.readRecords(run.traceIds) });
    }
    if (reply.kind === "refused")
      throw reply.notFound ? new NotFoundError(reply.message) : new InputError(reply.message);
    return reply.json;
  }
}
