// A project's retention and legal holds. They are read from its signed log, and each such entry also carries a MAC,
// so a row that was slipped in or changed cannot make the server delete anything.
import { createHmac } from "node:crypto";
import { Entry, RULE_ACTIONS, readStatement } from "@headwater/audit";
import {
  type AccessEntry,
  canonicalJson,
  type Hold,
  InputError,
  type JsonObject,
  NotFoundError,
  type Retention,
} from "@headwater/model";
import type { Store, StoredTrace } from "@headwater/store";
import type { SealLog } from "../audit/seal-log.ts";
import { accessDraft } from "./access-log.ts";
import { namedRun } from "./batches.ts";

/** `runToken` stands for the run's id, which is text from a trace. */
type PlacedHold = Hold & { runToken: string | null };

export interface Rules {
  retention: Retention;
  holds: PlacedHold[];
  /** How many entries they came from. Whatever deletes logs this, so that a check can tell if one was hidden. */
  rulesRead: number;
}

/** The same for the same text, and of no use for guessing it without the secret. */
export function tokenOf(store: Store, text: string): string {
  return createHmac("sha256", store.key("log-token")).update(text).digest("hex").slice(0, 32);
}

export async function readRules(store: Store): Promise<Rules> {
  const rows = await store.seals.withAction(Object.values(RULE_ACTIONS));
  const rulesRead = new Set(rows.map(({ sequence }) => sequence)).size;
  const rules: Rules = { retention: { contentDays: null, structureDays: null }, holds: [], rulesRead };
  for (const row of rows) {
    const entry = readStatement(Entry, row.statement);
    const { mac, ...details } = (entry?.type === "headwater.access/1" ? entry.details : {}) as JsonObject;
    if (entry?.type !== "headwater.access/1" || mac !== macOf(store, { ...entry, sequence: row.sequence, details })) {
      throw new InputError(
        `Entry ${row.sequence} of the log, about retention or a hold, was changed or slipped in. ` +
          "Nothing is erased or expired until it is restored or removed. See `headwater audit check`.",
      );
    }
    const { action, by, time } = entry;
    if (action === RULE_ACTIONS.retain) rules.retention = details as Retention;
    else if (action === RULE_ACTIONS.release) rules.holds = rules.holds.filter(({ id }) => id !== details.hold);
    else rules.holds.push({ ...details, id: row.sequence, by, time } as PlacedHold);
  }
  return rules;
}

/** A hold follows its traces to any run, and covers every trace that carries the id that the run had. */
export function holdOn(store: Store, holds: PlacedHold[], run: StoredTrace[]): Hold | undefined {
  if (holds.length === 0) return undefined;
  const ids = new Set(run.map(({ id }) => id));
  const tokens = new Set(run.flatMap(({ keys }) => keys.map((key) => tokenOf(store, key))));
  return holds.find(
    ({ traceIds, runToken }) => !traceIds || tokens.has(runToken ?? "") || traceIds.some((id) => ids.has(id)),
  );
}

export const shownHold = ({ runToken: _, ...hold }: PlacedHold): Hold => hold;

/** Changes to the rules, by that person. */
export function rulesEditor(store: Store, log: SealLog, by: string) {
  async function append(action: string, details: JsonObject): Promise<number> {
    // An empty log gets its opening entry here, so that this entry's place is the log's size.
    await log.signer();
    let place = 0;
    await log.append(({ size }) => {
      place = size;
      const time = new Date().toISOString();
      const mac = macOf(store, { sequence: size, time, action, by, details });
      return [{ draft: accessDraft(by, action, { ...details, mac }), time }];
    });
    return place;
  }

  async function standing(id: number): Promise<Hold> {
    const hold = (await readRules(store)).holds.find((one) => one.id === id);
    if (!hold) throw new NotFoundError("No hold in force has that number. `headwater holds list` shows them.");
    return shownHold(hold);
  }

  return {
    retain: (retention: Retention): Promise<unknown> => append(RULE_ACTIONS.retain, retention),
    async hold(reference: string | undefined, reason: string): Promise<Hold> {
      const run = reference === undefined ? undefined : await namedRun(store, reference);
      const details = { traceIds: run?.traceIds ?? null, runToken: run ? tokenOf(store, run.id) : null, reason };
      return standing(await append(RULE_ACTIONS.hold, details));
    },
    async release(id: number): Promise<Hold> {
      const hold = await standing(id);
      await append(RULE_ACTIONS.release, { hold: id });
      return hold;
    },
  };
}

/** It covers the entry's place, so an old entry cannot be played again. */
function macOf(store: Store, { sequence, time, action, by, details }: AccessEntry): string {
  const covered = canonicalJson([sequence, time, action, by, details]);
  return createHmac("sha256", store.key("rules-mac")).update(covered).digest("hex").slice(0, 32);
}
