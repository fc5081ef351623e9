import { setTimeout as sleep } from "node:timers/promises";
import type { Batch, Received, Term } from "@headwater/collector/kafka";
import { append, ProjectName } from "@headwater/model";
import type { Analyzer, HandOver } from "../../analysis/analyzer.ts";
import { FORMATS, HEADERS } from "./messages.ts";

/** Beyond this, changes wait in Kafka and not in memory. */
const MOST_WAITING_RUNS = 50_000;

interface Fed {
  at: number;
  commit: Batch["commit"];
  lasts: Batch["lasts"];
  runs: Map<string, string[]>;
  hasDamage: boolean;
}

/**
 * Feeds an analyzer from the topic of changed runs. Whoever reads partition 0 leads.
 * A batch is committed once its runs are analysed, but later batches are not held up for that.
 */
export class RunFeed {
  #term: Term | undefined;
  readonly #unfinished: Fed[] = [];

  constructor(
    private readonly analyzer: Analyzer,
    private readonly handOver: HandOver,
    private readonly signal: AbortSignal,
    private readonly setAside: (damaged: Received[]) => Promise<void>,
  ) {}

  async take({ term, messages, commit, lasts }: Batch): Promise<void> {
    if (term !== this.#term) {
      this.#term = term;
      // They are not committed, so whoever has their partitions now reads them again.
      this.analyzer.forgetWaiting();
      if (term.partitions.includes(0)) this.analyzer.lead();
      else this.analyzer.follow();
    }
    const runs = new Map<string, string[]>();
    const damaged: Received[] = [];
    for await (const message of messages) {
      const { headers, value, damage } = message;
      if (damage) damaged.push(message);
      const project = ProjectName.safeParse(headers[HEADERS.project]).data;
      // Passing over a later format loses nothing: the analyzer that replaces this one catches up when it starts.
      if (!project || headers[HEADERS.format] !== FORMATS.run) continue;
      const runId = value.toString();
      append(runs, project, runId);
      this.analyzer.of(project).runChanged(runId, { at: performance.now(), isOpen: HEADERS.open in headers });
    }
    const hasDamage = damaged.length > 0;
    if (hasDamage) await this.setAside(damaged);
    if (runs.size > 0 || hasDamage) this.#unfinished.push({ at: performance.now(), commit, lasts, runs, hasDamage });
    await this.#commitFinished();
    while (!this.signal.aborted && lasts() && this.analyzer.waitingRuns() > MOST_WAITING_RUNS) await sleep(200);
  }

  /** A copy that is out of its group neither leads, nor starts on runs that are another's by now. */
  unseat(): void {
    this.analyzer.follow();
    this.analyzer.forgetWaiting();
  }

  /** Stops the analyzer. What it has not finished stays uncommitted, for the next copy. */
  async finish(): Promise<void> {
    await this.#commitFinished().finally(() => this.analyzer.stop());
    for (const fed of this.#unfinished) if (!fed.lasts()) await this.#handBack(fed);
  }

  /** The runs may have gone to another copy, and our summary may have replaced its newer one. It has to look again. */
  async #handBack({ runs }: Fed): Promise<void> {
    for (const [project, runIds] of runs) await this.handOver(project, runIds);
  }

  async #commitFinished(): Promise<void> {
    const oldestChange = performance.now() - this.analyzer.lagMs();
    while (this.#unfinished.length > 0 && this.#unfinished[0].at < oldestChange) {
      const [fed] = this.#unfinished;
      if (!(await fed.commit())) await this.#handBack(fed);
      this.#unfinished.shift();
      // A failure makes this copy join anew, and with each new term the leader looks for runs that are behind.
      if (fed.hasDamage) throw new Error("Some notices of changed runs were damaged.");
    }
  }
}
