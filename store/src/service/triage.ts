// Everything that people have said of incidents. The latest that was not taken back stands.
import { ERASED_CALLER, isNamed, isSignedIn, type Triage } from "@headwater/model";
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
  /** Blanks the names of people and keys: the one that was typed, and those of who said it and who took it back. */
  forgetNames(isDoomed: (name: string, at: bigint) => boolean): Promise<void>;
}

type Names = Record<"name" | "at" | "caller" | "undone_at" | "undone_by", string>;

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
      const sql = "SELECT name, at, caller, undone_at, undone_by FROM triage WHERE project = {project:String}";
      const rows = await select<Names>(engine, sql, { project });
      const goes = (caller: string, at: string): boolean => isNamed(caller) && isDoomed(caller, BigInt(at));
      // A person's name stands beside their address, so it goes with that.
      const losesName = ({ name, at, caller }: Names): boolean =>
        name !== "" && (isDoomed(name, BigInt(at)) || (isSignedIn(caller) && goes(caller, at)));
      const changes: [string, (row: Names) => boolean][] = [
        ["name = ''", losesName],
        [`caller = '${ERASED_CALLER}'`, ({ caller, at }) => goes(caller, at)],
        [`undone_by = '${ERASED_CALLER}'`, ({ undone_by, undone_at }) => goes(undone_by, undone_at)],
      ];
      for (const [change, isDue] of changes) {
        // ClickHouse keeps a mutation's text, so it names the rows by their times.
        for (const piece of piecesOf(rows.filter(isDue))) {
          await engine.command(
            `ALTER TABLE ${storedTable("triage", engine.cluster)} UPDATE ${change}
            WHERE project = ${literal(project)} AND at IN (${piece.map(({ at }) => BigInt(at))}) SETTINGS mutations_sync = 2`,
          );
        }
      }
    },
  };
}
