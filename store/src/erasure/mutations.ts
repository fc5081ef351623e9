// Taking rows off the disk. A mutation rewrites only the parts that hold such rows, in the background, and goes on
// after a crash. ClickHouse keeps its text, so it names rows by ids and never by anything that a trace said.
import { setTimeout as sleep } from "node:timers/promises";
import { type Engine, type Scope, select } from "../engine/engine.ts";
import { literal } from "../engine/literals.ts";
import { storedTable } from "../schema/table.ts";

const POLL_MS = 200;
const PATIENCE_MINUTES = 60;
/** ClickHouse slows inserts when some hundreds are waiting. */
const MOST_WAITING = 50;
/** So many ids of each of two kinds fit in a statement. */
const IDS_AT_ONCE = 3000;
const TABLES = ["records", "trace_keys", "seals", "runs", "steps", "alerts", "triage"] as const;

/** A mutation takes no bound values. */
export const listOf = (texts: string[]): string => `(${[...new Set(texts)].map(literal).join()})`;

export function piecesOf<Item>(items: Item[], size = IDS_AT_ONCE): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Starts it. Mutations that wait together are applied to a part in one rewrite. */
export async function mutate(
  { engine, project }: Scope,
  table: (typeof TABLES)[number],
  condition: string,
  change = "DELETE",
): Promise<void> {
  await until(async () => (await unfinishedMutations(engine)).length < MOST_WAITING);
  const stored = storedTable(table, engine.cluster);
  await engine.command(`ALTER TABLE ${stored} ${change} WHERE project = ${literal(project)} AND ${condition}`);
}

/** Waits until the mutations of these tables that have begun so far are done, on every replica. */
export async function mutationsApplied(
  engine: Engine,
  signal?: AbortSignal,
  tables: readonly (typeof TABLES)[number][] = TABLES,
): Promise<void> {
  await outlast(() => unfinishedMutations(engine), signal);
  if (!(await engine.isReplicated?.())) return;
  // The node that was asked may not have heard of one yet. They are applied in order, so this one comes after them all.
  for (const table of tables)
    await engine.command(
      `ALTER TABLE ${storedTable(table, engine.cluster)} DELETE WHERE 0 SETTINGS mutations_sync = 2`,
    );
}

export const unfinishedMutations = (engine: Engine): Promise<string[]> =>
  namesIn(engine, "mutations", "mutation_id", "NOT is_done");

/** Asking for `_state` also shows the parts that are in the middle of being removed. */
export const oldParts = (engine: Engine): Promise<string[]> => namesIn(engine, "parts", "name", "_state != 'Active'");

/** Waits until none of those that `list` gives now is left. */
export async function outlast(list: () => Promise<string[]>, signal?: AbortSignal): Promise<void> {
  const awaited = new Set(await list());
  await until(async () => !(await list()).some((name) => awaited.has(name)), signal);
}

async function namesIn(engine: Engine, system: string, name: string, condition: string): Promise<string[]> {
  const { cluster } = engine;
  const database = cluster ? literal(await databaseOf(engine)) : "currentDatabase()";
  const onOneNode = `SELECT concat(toString(serverUUID()), table, ${name}) AS id FROM system.${system}
    WHERE database = ${database} AND table IN {tables:Array(String)} AND ${condition}`;
  const rows = await select<{ id: string }>(
    engine,
    cluster ? `SELECT id FROM clusterAllReplicas('${cluster}', view(${onOneNode}))` : onOneNode,
    { tables: TABLES.map((table) => (cluster ? `${table}_local` : table)) },
  );
  return rows.map((row) => row.id);
}

/** Other nodes of a cluster have another current database. */
async function databaseOf(engine: Engine): Promise<string> {
  return (await select<{ name: string }>(engine, "SELECT currentDatabase() AS name"))[0].name;
}

async function until(isDone: () => Promise<boolean>, signal?: AbortSignal): Promise<void> {
  const deadline = performance.now() + PATIENCE_MINUTES * 60_000;
  while (!(await isDone())) {
    if (performance.now() > deadline)
      throw new Error(`ClickHouse has not removed the rows in ${PATIENCE_MINUTES} minutes. See system.mutations.`);
    await sleep(POLL_MS, undefined, { signal });
  }
}
