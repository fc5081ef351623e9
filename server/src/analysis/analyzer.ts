import { setTimeout as sleep } from "node:timers/promises";
import type { Database, StoredRecord } from "@headwater/store";
import type { Logger } from "pino";
import { type AlertOptions, Alerts } from "../alerts/alerts.ts";
import type { Metrics } from "../metrics.ts";
import { persistently } from "../persistently.ts";
import { BackgroundAnalysis } from "./background.ts";
import { openTracesOf } from "./open-traces.ts";
import { refusalStamp } from "./refusals.ts";
import { summariser } from "./summariser.ts";
import { type Settings, stampOf } from "./tasks.ts";
import { closeTiers, type Workers } from "./workers.ts";

/** How often the leader looks for alerts that other copies have raised. */
const ALERT_POLL_MS = 2000;

/** With several copies, it sends changed runs to whichever copy they belong to. */
export type HandOver = (project: string, runIds: string[]) => Promise<void>;

interface AnalyzerParts {
  database: Database;
  workers: Workers;
  settings: Settings;
  alerts: AlertOptions;
  metrics: Metrics;
  log: Logger;
  handOver?: HandOver;
  /** Work that one copy does for all, until the signal comes. */
  leadersDuties: ((signal: AbortSignal) => Promise<void>)[];
}

/** The analyzer role: background analysis and alerts, for every project. */
export class Analyzer {
  readonly #projects = new Map<string, { background: BackgroundAnalysis; alerts: Alerts }>();
  #term: AbortController | undefined;
  #caughtUp: Promise<unknown> = Promise.resolve();
  #duties: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: AnalyzerParts) {}

  of(project: string): BackgroundAnalysis {
    return (this.#projects.get(project) ?? this.#open(project)).background;
  }

  /** Nobody asks for an alert, so in a project that has rules for them no trace waits for somebody to look. */
  recordsCame(project: string, records: StoredRecord[]): void {
    if (this.parts.alerts.rules.some((rule) => rule.project === project))
      this.of(project).tracesChanged(
        records.map((record) => record.trace_id),
        openTracesOf(records),
      );
    else this.of(project).recordsCame(records);
  }

  /** One copy leads. It looks for runs whose summaries are behind, and it alone posts alerts and seals. */
  lead(): void {
    this.follow();
    this.#term = new AbortController();
    const { signal } = this.#term;
    const { database, workers, settings, alerts, log, handOver } = this.parts;
    const deliver = (): void => {
      for (const project of this.#projects.values()) project.alerts.deliver();
    };
    for (const { project } of alerts.rules) this.of(project);
    deliver();
    if (handOver) {
      const timer = setInterval(deliver, ALERT_POLL_MS);
      signal.addEventListener("abort", () => clearInterval(timer));
    }
    const perform = (duty: AnalyzerParts["leadersDuties"][number]): Promise<unknown> =>
      duty(signal).catch((err) => signal.aborted || log.error({ err }, "A duty of the leader has stopped."));
    this.#duties = this.#duties.then(() => Promise.all(signal.aborted ? [] : this.parts.leadersDuties.map(perform)));
    const catchUp = async (): Promise<void> => {
      for (const project of await database.projects())
        await this.of(project).catchUp(refusalStamp(settings, workers.caps));
    };
    // After the last term's, so that a row of rebalances does not have the store search many times at once.
    this.#caughtUp = this.#caughtUp
      .then(() =>
        signal.aborted ? undefined : persistently("Looking for runs to catch up on", catchUp, { log, signal }),
      )
      .catch(() => {});
  }

  follow(): void {
    this.#term?.abort();
    this.#term = undefined;
  }

  /** See `BackgroundAnalysis.settle`. */
  async settle(withinMs: number, projects = [...this.#projects.keys()]): Promise<void> {
    await Promise.race([this.#caughtUp, sleep(withinMs, undefined, { ref: false })]);
    await Promise.all(projects.map((project) => this.of(project).settle(withinMs)));
  }

  lagMs(): number {
    return Math.max(0, ...[...this.#projects.values()].map(({ background }) => background.lagMs()));
  }

  forgetWaiting(): void {
    for (const { background } of this.#projects.values()) background.forgetWaiting();
  }

  waitingRuns(): number {
    return [...this.#projects.values()].reduce((sum, { background }) => sum + background.waitingRuns(), 0);
  }

  /** Whatever is cut short here is caught up on at the next start. */
  async stop(): Promise<void> {
    this.follow();
    const stops = [...this.#projects.values()].flatMap(({ background, alerts }) => [background.stop(), alerts.stop()]);
    await Promise.all([...stops, closeTiers(this.parts.workers.summaries), this.#caughtUp, this.#duties]);
  }

  #open(project: string): { background: BackgroundAnalysis; alerts: Alerts } {
    const { database, workers, settings, metrics, log, handOver } = this.parts;
    const store = database.project(project);
    const rules = this.parts.alerts.rules.filter((rule) => rule.project === project);
    const alerts = new Alerts({ ...this.parts.alerts, rules }, store.alerts, {
      stamp: stampOf(settings),
      metrics,
      log,
      mayPost: () => this.#term !== undefined,
    });
    const summaries = summariser({ store, workers, settings, alerts, metrics, log });
    const background = new BackgroundAnalysis(store, summaries, log, handOver && ((runs) => handOver(project, runs)));
    this.#projects.set(project, { background, alerts });
    return { background, alerts };
  }
}
