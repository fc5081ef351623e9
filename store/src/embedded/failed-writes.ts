// Where ClickHouse throws for a `write()` that fails, chdb's build counts the failure, drops the rest of the buffer and
// goes on. It then commits the part with the checksums of what it meant to write. These checks find such parts.
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Session } from "chdb";
import { literal } from "../engine/literals.ts";
import { rowsOf } from "./sessions.ts";
import { isPart } from "./table-files.ts";

/** The files of a part that its checksums, and so its size, leave out. */
const UNSUMMED = /^(?:checksums|columns|columns_substreams|default_compression_codec|metadata_version)\.txt$/;

/** The engine's count when it was last closed, and so when it opens. It runs on for as long as the process does. */
let excused = 0;

const FAILED_WRITES = "WriteBufferFromFileDescriptorWriteFailed";

/** The bytes of each of these parts by its folder, and the failed writes since the process began. */
async function counts(session: Session, paths: string[]): Promise<(name: string) => number> {
  // Asking for `_state` also shows the parts that have their name, and are not yet committed.
  // Senders wait for this, and a subquery or an aggregate would double its time.
  const names = paths.filter(isPart).map((path) => literal(basename(path)));
  const ofParts = `UNION ALL SELECT path, bytes_on_disk FROM system.parts WHERE _state != '' AND name IN [${names}]`;
  const rows = await rowsOf<{ key: string; count: string }>(
    session,
    `SELECT event AS key, value AS count FROM system.events WHERE event = '${FAILED_WRITES}'
    ${names.length > 0 ? ofParts : ""} SETTINGS max_threads = 1`,
  );
  const found = new Map(rows.map(({ key, count }) => [key, Number(count)]));
  return (key) => found.get(key) ?? 0;
}

/** For an engine that is about to be closed, and whose files will be put back. */
export async function excuseFailedWrites(session: Session): Promise<void> {
  excused = (await counts(session, []))(FAILED_WRITES);
}

/** Throws if any write has failed since the engine was opened, or if one of these files or parts is cut short. */
export async function checkWritten(session: Session, paths: string[]): Promise<void> {
  const countOf = await counts(session, paths);
  if (countOf(FAILED_WRITES) > excused) throw new Error("The system refused a write.");
  for (const path of paths) if (isCutShort(path, countOf(`${path}/`))) throw new Error(`${path} is cut short.`);
}

function isCutShort(path: string, summedBytes: number): boolean {
  try {
    if (!isPart(path)) return statSync(path).size === 0;
    const files = readdirSync(path).map((name) => ({ name, size: statSync(join(path, name)).size }));
    const summed = files.filter(({ name }) => !UNSUMMED.test(name));
    const isEmptied = files.some(({ name, size }) => size === 0 && UNSUMMED.test(name));
    return isEmptied || summed.reduce((sum, { size }) => sum + size, 0) < summedBytes;
  } catch (error) {
    // It has been merged into another since.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
    throw error;
  }
}
