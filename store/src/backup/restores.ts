// A store remembers the backup that it came from, and whether all of it arrived.
import { InputError } from "@headwater/model";
import { type Engine, jsonRows, select } from "../engine/engine.ts";
import { schemaOf } from "../schema/migrations.ts";

interface Restore {
  backup: string;
  finished: number;
}

export async function lastRestore(engine: Engine): Promise<Restore | undefined> {
  if ((await schemaOf(engine)) === 0) return undefined;
  return (await select<Restore>(engine, "SELECT backup, finished FROM restores FINAL ORDER BY finished LIMIT 1")).at(0);
}

export const noteRestore = (engine: Engine, restore: Restore): Promise<void> =>
  engine.insert("restores", jsonRows([restore]));

export async function checkNotRestoring(engine: Engine): Promise<void> {
  if ((await lastRestore(engine))?.finished === 0)
    throw new InputError("A restore into this store has not finished. Wait for it, or run `headwater restore` again.");
}
