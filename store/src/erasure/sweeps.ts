// The `sweeps` table: traces in which an erasure has begun, and whether it has reached every table.
import { createHash, randomUUID } from "node:crypto";
import { STRUCTURE } from "@headwater/model";
import { jsonRows, type Scope, select } from "../engine/engine.ts";

export interface Sweep {
  id: string;
  trace_ids: string[];
}

export async function beginSweep({ engine, project }: Scope, traceIds: string[]): Promise<Sweep> {
  const sweep = { id: randomUUID(), trace_ids: traceIds };
  await engine.insert("sweeps", jsonRows([{ project, ...sweep, done: 0 }]));
  return sweep;
}

export const endSweep = ({ engine, project }: Scope, id: string): Promise<void> =>
  engine.insert("sweeps", jsonRows([{ project, id, done: 1 }]));

export const openSweeps = ({ engine, project }: Scope): Promise<Sweep[]> =>
  select(engine, "SELECT id, trace_ids FROM sweeps FINAL WHERE project = {project:String} AND NOT done", { project });

export async function hasEnded({ engine, project }: Scope, id: string): Promise<boolean> {
  const sql = "SELECT 1 FROM sweeps WHERE project = {project:String} AND id = {id:UUID} AND done";
  return (await select(engine, sql, { project, id })).length > 0;
}

/** The id of the sweep that brings what expired earlier down to today's structure. Another list gives another id. */
export const NARROWING = createHash("sha256")
  .update(JSON.stringify(STRUCTURE, (_, value) => (value instanceof RegExp ? value.source : value)))
  .digest("hex")
  .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
