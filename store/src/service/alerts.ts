// What alerts must remember across restarts: what was raised, what is still to be sent, and since when a rule watches.

import { inPieces, type Scope, select } from "../engine/engine.ts";
import type { Fence } from "../erasure/fence.ts";
import { wellFormedRows } from "../runs/derived-rows.ts";
import { LIVE_RUNS } from "../runs/derived-tables.ts";
import { type TriageStore, triageStore } from "./triage.ts";

interface AlertKey {
  rule: string;
  /** An incident, or one of a run's traces. A run's id would not do, since a late key can change it. */
  subject: string;
  occurrence: string;
}

/** Times are in milliseconds since the epoch. */
export interface StoredAlert extends AlertKey {
  state: "pending" | "sent" | "abandoned";
  body: string;
  raisedAt: number;
  attempts: number;
  dueAt: number;
}

export interface AlertStore {
  /** Since when each of these has been in force without a break. Any other is forgotten. */
  arm(watches: string[], now: number): Promise<Record<string, number>>;
  raised(rule: string, subjects: string[]): Promise<AlertKey[]>;
  save(alerts: StoredAlert[]): Promise<void>;
  /** Saves how a try went, unless an erasure has given the alert up meanwhile. */
  saveTry(alert: StoredAlert): Promise<void>;
  isPending(alert: AlertKey): Promise<boolean>;
  oldestPending(rule: string): Promise<StoredAlert | undefined>;
  /** Those of the runs whose stored summary has been overtaken by silence. */
  dueForReview(runIds: string[]): Promise<string[]>;
  triageOf: TriageStore["standing"];
  /** Whether another run, last heard of before that time, belongs to the incident. */
  hadIncident(incident: string, before: number, exceptRun: string): Promise<boolean>;
}

export function alertStore({ engine, project }: Scope, fence: Fence): AlertStore {
  const ALERTS = "alerts FINAL WHERE project = {project:String} AND rule = {rule:String}";
  const store: AlertStore = {
    async arm(watches, now) {
      const sql = "SELECT since FROM alert_watches FINAL WHERE project = {project:String}";
      const [{ since: stored } = { since: "{}" }] = await select<{ since: string }>(engine, sql, { project });
      const earlier = JSON.parse(stored);
      const armed = Object.fromEntries(watches.map((watch) => [watch, earlier[watch] ?? now]));
      const since = JSON.stringify(armed);
      if (since !== stored) await engine.insert("alert_watches", wellFormedRows([{ project, since }]));
      return armed;
    },

    raised(rule, all) {
      const sql = `SELECT rule, subject, occurrence FROM ${ALERTS} AND subject IN {subjects:Array(String)}`;
      return inPieces(all, (subjects) => select<AlertKey>(engine, sql, { project, rule, subjects }));
    },

    async save(alerts) {
      const rows = alerts.map(({ raisedAt, dueAt, ...rest }) => ({
        project,
        ...rest,
        raised_at: raisedAt,
        due_at: dueAt,
      }));
      if (rows.length > 0) await engine.insert("alerts", wellFormedRows(rows));
    },

    saveTry: (alert) => fence.pass(async () => store.save((await store.isPending(alert)) ? [alert] : [])),

    async isPending({ rule, subject, occurrence }) {
      const sql = `SELECT 1 FROM ${ALERTS}
        AND subject = {subject:String} AND occurrence = {occurrence:String} AND state = 'pending'`;
      return (await select(engine, sql, { project, rule, subject, occurrence })).length > 0;
    },

    async oldestPending(rule) {
      const sql = `SELECT rule, subject, occurrence, state, body, attempts,
          toFloat64(raised_at) AS raisedAt, toFloat64(due_at) AS dueAt
        FROM ${ALERTS} AND state = 'pending' ORDER BY raised_at, subject, occurrence LIMIT 1`;
      return (await select<StoredAlert>(engine, sql, { project, rule })).at(0);
    },

    async dueForReview(runIds) {
      const sql = `SELECT run_id FROM ${LIVE_RUNS} AND run_id IN {ids:Array(String)}
        AND intDiv(review_at, 1000000) BETWEEN 1 AND {now:UInt64}`;
      const now = Date.now();
      const rows = await inPieces(runIds, (ids) => select<{ run_id: string }>(engine, sql, { project, ids, now }));
      return rows.map((row) => row.run_id);
    },

    triageOf: triageStore({ engine, project }).standing,

    async hadIncident(incident, before, exceptRun) {
      const sql = `SELECT 1 FROM ${LIVE_RUNS} AND has(incidents, {incident:String}) AND run_id != {exceptRun:String}
        AND intDiv(received_at, 1000000) < {before:UInt64} LIMIT 1`;
      return (await select(engine, sql, { project, incident, before, exceptRun })).length > 0;
    },
  };
  return store;
}
