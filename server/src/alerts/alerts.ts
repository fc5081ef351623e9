import { createHash } from "node:crypto";
import { groupBy } from "@headwater/model";
import type { AlertStore, Stamp, StoredAlert, StoredRun } from "@headwater/store";
import pLimit from "p-limit";
import type { Logger } from "pino";
import { receivedAtMs } from "../analysis/tasks.ts";
import type { Metrics } from "../metrics.ts";
import { Courier } from "./courier.ts";
import { messageOf } from "./message.ts";
import { afterTriage, type Occurrence } from "./occurrences.ts";
import { type AlertRule, matches } from "./rules.ts";

/** Longer than exporters wait between batches. */
const SETTLE_MS = 10_000;
const MOST_PER_RUN = 20;

export interface AlertOptions {
  rules: AlertRule[];
  /** Where links lead. */
  publicUrl: string;
}

interface Analysed {
  run: StoredRun;
  occurrences: Occurrence[];
}

/** Turns what analysis finds into alerts, each once. */
export class Alerts {
  readonly #couriers: Courier[];
  /** For each rule, when it began to watch with this analyzer and policy. */
  readonly #since: Promise<number[]>;
  /** Batches take turns, or two could both find an incident new. */
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly options: AlertOptions,
    private readonly store: AlertStore,
    { stamp, metrics, log, mayPost }: { stamp: Stamp; metrics: Metrics; log: Logger; mayPost(): boolean },
  ) {
    const watches = options.rules.map(({ webhook: _secret, ...rule }) => digest([rule, stamp]));
    const started = Date.now();
    this.#since = store.arm(watches, started).then(
      (armed) => watches.map((watch) => armed[watch]),
      (err) => {
        log.error({ err }, "Alerts could not use the store, and leave out runs from before this start.");
        return watches.map(() => started);
      },
    );
    this.#couriers = options.rules.map((rule) => new Courier(rule, store, metrics, log, mayPost));
  }

  /** Posts whatever is pending in the store. */
  deliver(): void {
    for (const courier of this.#couriers) courier.wake();
  }

  /**
   * Call it before the summaries are saved: after a crash in between, the runs are analysed again and nothing is lost.
   * Gives the time at which to look again at each run whose alerts wait for it to settle.
   */
  raise(analysed: Analysed[], analysedAt: number): Promise<Map<string, number>> {
    return this.#inTurn(() => this.#raise(analysed, analysedAt));
  }

  async stop(): Promise<void> {
    await Promise.all([this.#since, ...this.#couriers.map((courier) => courier.stop())]);
  }

  async #raise(analysed: Analysed[], analysedAt: number): Promise<Map<string, number>> {
    const reviews = new Map<string, number>();
    if (this.options.rules.length === 0) return reviews;
    const triaged = await this.#triaged(analysed);
    for (const [at, since] of (await this.#since).entries()) {
      const rule = this.options.rules[at];
      const matched = triaged
        .map(({ run, occurrences }) => ({ run, occurrences: occurrences.filter((one) => matches(rule, one)) }))
        .filter(({ occurrences }) => occurrences.length > 0);
      const ready = (await this.#news(matched, since)).map(({ run, occurrences }) => {
        const settlesAt = receivedAtMs(run) + SETTLE_MS;
        const isQuiet = analysedAt >= settlesAt;
        if (!isQuiet && occurrences.some(({ provisional }) => provisional)) reviews.set(run.id, settlesAt);
        return {
          run,
          occurrences: occurrences.filter((one) => !one.provisional || (isQuiet && one.status !== "running")),
        };
      });
      const alerts = await this.#unraised(rule, ready, since);
      await this.store.save(alerts);
      if (alerts.length > 0) this.#couriers[at].wake();
    }
    return reviews;
  }

  async #triaged(analysed: Analysed[]): Promise<Analysed[]> {
    const incidents = analysed.flatMap(({ occurrences }) => occurrences.flatMap(({ incident }) => incident ?? []));
    const said = await this.store.triageOf([...new Set(incidents)]);
    return analysed.map(({ run, occurrences }) => ({
      run,
      occurrences: occurrences.flatMap((one) => afterTriage(one, said, run.receivedAt)),
    }));
  }

  /** A run from before the rule is news only if time has changed it, as when a wake-up falls overdue. */
  async #news(analysed: Analysed[], since: number): Promise<Analysed[]> {
    const isOld = ({ run }: Analysed): boolean => receivedAtMs(run) < since;
    const due = new Set(await this.store.dueForReview(analysed.filter(isOld).map(({ run }) => run.id)));
    return analysed.filter((one) => !isOld(one) || due.has(one.run.id));
  }

  async #unraised({ name: rule, project }: AlertRule, analysed: Analysed[], since: number): Promise<StoredAlert[]> {
    // An incident is its own subject. The findings of a run share its traces.
    const concerned = analysed.flatMap(({ run, occurrences }) =>
      Array.from(
        groupBy(occurrences, ({ incident }) => incident),
        ([incident, alike]) => ({ run, occurrences: alike, subjects: incident ? [incident] : run.traceIds }),
      ),
    );
    const raised = await this.store.raised(
      rule,
      concerned.flatMap(({ subjects }) => subjects),
    );
    const alerts: StoredAlert[] = [];
    const now = Date.now();
    for (const { run, occurrences, subjects } of concerned) {
      const earlier = [...raised, ...alerts].filter(({ subject }) => subjects.includes(subject));
      const seen = new Set(earlier.map(({ occurrence }) => occurrence));
      for (const occurrence of occurrences) {
        const { incident, isBack } = occurrence;
        if (seen.has(occurrence.id) || (!incident && seen.size >= MOST_PER_RUN)) continue;
        if (occurrence.echoes?.some((id) => seen.has(id))) continue;
        if (incident && !isBack && (earlier.length > 0 || (await this.store.hadIncident(incident, since, run.id))))
          continue;
        seen.add(occurrence.id);
        const key = { rule, subject: subjects[0], occurrence: occurrence.id };
        const { publicUrl } = this.options;
        const isLast = !incident && seen.size === MOST_PER_RUN;
        const body = messageOf(occurrence, { id: digest(key), rule, project, run, publicUrl, isLast });
        alerts.push({ ...key, state: "pending", body, raisedAt: now, attempts: 0, dueAt: now });
      }
    }
    return alerts;
  }
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 24);
}
