import { open, readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { startsLikeTraceFile } from "@headwater/collector";
import { TRACE_FILE_NAME } from "@headwater/model";
import { eventFilesIn, STANDARD_INPUT, STATE_FILE } from "./file-bytes.ts";

const HEAD_BYTES = 4096;

export interface FoundFile {
  path: string;
  /** The folder that was named, if the file itself was not. */
  folder?: string;
}

/**
 * The named files, and those under the named folders in the order of their names. Each comes once, however many links
 * lead to it. What cannot be opened is passed on as a file, so that whoever reads it reports why.
 */
export async function findFiles(names: string[]): Promise<{ files: FoundFile[]; skipped: string[] }> {
  const files: FoundFile[] = [];
  const skipped: string[] = [];
  const seen = new Set<string>();

  async function visit(path: string, folder?: string): Promise<void> {
    const real = await realpath(path).catch(() => path);
    if (seen.has(real)) return;
    const stats = await stat(path).catch(() => undefined);
    // Reading a pipe or a device might never end.
    const isUnrelated = async (): Promise<boolean> =>
      stats?.isFile() === false || !(TRACE_FILE_NAME.test(path) || (await startsLikeTrace(path)));
    if (folder !== undefined && !stats?.isDirectory() && (await isUnrelated())) return void skipped.push(path);

    seen.add(real);
    const entries = stats?.isDirectory() ? await readdir(path).catch(() => undefined) : undefined;
    if (!entries) return void files.push({ path, folder });
    if (eventFilesIn(path, entries).length > 0) return void files.push({ path, folder });
    for (const entry of entries.sort()) {
      if (entry.startsWith(".") || entry === "node_modules") skipped.push(join(path, entry));
      else if (entry !== STATE_FILE || !entries.includes("events")) await visit(join(path, entry), folder ?? path);
    }
  }

  for (const name of new Set(names)) {
    if (name === STANDARD_INPUT) files.push({ path: name });
    else await visit(name);
  }
  return { files, skipped };
}

export async function isFolder(path: string): Promise<boolean> {
  return path !== STANDARD_INPUT && ((await stat(path).catch(() => undefined))?.isDirectory() ?? false);
}

async function startsLikeTrace(path: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  if (!file) return false;
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
    return startsLikeTraceFile(buffer.subarray(0, bytesRead));
  } finally {
    await file.close();
  }
}
