// Everything that people have said of incidents. The latest that was not taken back stands.
import type { Triage } from "@headwater/model";
import { inPieces, type Scope, select } from "../engine/engine.ts";
import { literal } from "../engine/literals.ts";
import { piecesOf } from "../erasure/mutations.ts";
import { wellFormedRows } from "../runs/derived-rows.ts";
import { LIVE_RUNS } from "../runs/derived-tables.ts";
import { storedTable } from "../schema/table.ts";

export interface TriageStore {
  standing(incidents: string[]): Promise<Map<string, Triage>>;
  /** Oldest first, without what was taken back. */
  history(incident: string): Promise<Triage[]>;
  /** A mark of that run, or of any run, if it is in the incident. It holds nothing of the run's id, which is users' text. */
  markOfRun(incident: string, runId?: string): Promise<string | undefined>;
  /** `seenRun` is the mark of the run that the person looked at. */
  add(incident: string, triage: Triage, seenRun?: string): Promise<void>;
  takeBack(incident: string, triage: Triage, caller: string): Promise<void>;
  /** Blanks typed names. */
  forgetNames(isDoomed: (name: string, at: bigint) => boolean): Promise<void>;
}

export const SAID = "triage FINAL WHERE project = {project:String} AND undone_at = 0";
export const RUN_MARK = "sipHash64(run_id)";
const TRIAGE_COLUMNS = "state, at, nullIf(fixed_at, 0) AS fixedAt, caller, nullIf(name, '') AS `by`";

export function triageStore({ engine, project }: Scope): TriageStore {
  const write = (incident: string, { state, at, fixedAt, caller }: Triage, more: object): Promise<void> =>
    engine.insert(
      "triage",
      wellFormedRows([{ project, incident, at, state, fixed_at: fixedAt ?? 0, caller, ...more }]),
    );
  return {
    async standing(all) {
      const sql = `SELECT incident, ${TRIAGE_COLUMNS} FROM ${SAID} AND incident IN {incidents:Array(String)} ORDER BY at`;
      const rows = await inPieces(all, (incidents) =>
        select<Triage & { incident: string }>(engine, sql, { project, incidents }),
      );
      return new Map(rows.map(({ incident, ...triage }) => [incident, triage]));
    },

    history(incident) {
      const sql = `SELECT ${TRIAGE_COLUMNS} FROM ${SAID} AND incident = {incident:String} ORDER BY at`;
      return select(engine, sql, { project, incident });
    },

    async markOfRun(incident, runId) {
      const sql = `SELECT ${RUN_MARK} AS mark FROM ${LIVE_RUNS} AND has(incidents, {incident:String})
        ${runId === undefined ? "" : "AND run_id = {runId:String}"} LIMIT 1`;
      return (await select<{ mark: string }>(engine, sql, { project, incident, runId: runId ?? "" })).at(0)?.mark;
    },

    add: (incident, triage, seenRun = "0") => write(incident, triage, { name: triage.by ?? "", seen_run: seenRun }),

    takeBack: (incident, triage, caller) =>
      write(incident, triage, { undone_at: `${Date.now()}000000`, undone_by: caller }),

    async forgetNames(isDoomed) {
      // Without FINAL, since a row that was taken back may still be on the disk.
      const sql = "SELECT name, at FROM triage WHERE project = {project:String} AND name != ''";
      const named = await select<{ name: string; at: string }>(engine, sql, { project });
      // ClickHouse keeps a mutation's text, so it names the rows by their times.
      for (const piece of piecesOf(named.filter(({ name, at }) => isDoomed(name, BigInt(at))))) {
        await engine.command(
          `ALTER TABLE ${storedTable("triage", engine.cluster)} UPDATE name = ''
          WHERE project = ${literal(project)} AND at IN (${piece.map(({ at }) => BigInt(at))}) SETTINGS mutations_sync = 2`,
        );
      }
    },
  };
}
