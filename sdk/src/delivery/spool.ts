import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf, warnOnce } from "../guard.ts";
import type { Batch } from "./batches.ts";
import { FILE_NAME, OPEN, SpoolFile } from "./spool-file.ts";

const MAX_FOLDER_BYTES = 256 * 2 ** 20;
const MAX_FILE_BYTES = 2 * 2 ** 20;
/** What the smallest file counts for, so that their number is bounded too. */
const MIN_FILE_BYTES = 32 * 2 ** 10;
const PAUSE_MS = 1000;
const ANY_VERSION = /^v\d+-\d{13}-/;

interface Writing {
  file: SpoolFile;
  descriptor: number;
  bytes: number;
  nameIsSynced: boolean;
}

/** A folder in which records wait until Headwater has them. sdk/FORMATS.md gives the format. */
export class Spool {
  private readonly folder: string;
  private readonly queue: Set<Batch>;
  private writing: Writing | undefined;
  private pausedUntil = 0;

  /** Each file that it makes or finds joins `queue`. */
  constructor(folder: string, queue: Set<Batch>) {
    this.folder = resolve(folder);
    this.queue = queue;
  }

  /** False if the disk did not take it. A written record outlives the process, and a `synced` one a power cut too. */
  append(line: Buffer, synced: boolean): boolean {
    if (!synced && performance.now() < this.pausedUntil) return false;
    try {
      for (let tries = 0; tries < 3; tries++) if (this.write(line, synced)) return true;
    } catch (error) {
      this.close();
      this.pausedUntil = performance.now() + PAUSE_MS;
      this.warnOf(error);
    }
    return false;
  }

  /** Queues what other processes have written, whether they are dead or only unable to send. */
  collect(): void {
    try {
      const queued = new Set([...this.queue].map((batch) => batch instanceof SpoolFile && batch.path));
      const names = this.names();
      if (names.some((name) => ANY_VERSION.test(name) && !name.startsWith("v1-")))
        warnOnce(`newer ${this.folder}`, `the spool ${this.folder} holds files that only a newer SDK can send.`);
      const paths = names.flatMap((name) => FILE_NAME.exec(name)?.slice(1) ?? []);
      for (const path of paths.sort().map((name) => join(this.folder, name))) {
        if (!queued.has(path)) this.queue.add(new SpoolFile(path));
      }
    } catch (error) {
      this.warnOf(error);
    }
  }

  close(): void {
    if (this.writing) fs.close(this.writing.descriptor, () => {});
    this.writing = undefined;
  }

  /** False if a sender had sealed the file, and so may have read it without this line. */
  private write(line: Buffer, synced: boolean): boolean {
    if (this.writing && (this.writing.bytes >= MAX_FILE_BYTES || !isOpen(this.writing))) this.close();
    this.writing ??= this.create();
    const { writing } = this;
    fs.writeFileSync(writing.descriptor, line);
    writing.bytes += line.length;
    if (synced) {
      fs.fsyncSync(writing.descriptor);
      if (!writing.nameIsSynced) syncFolder(this.folder);
      writing.nameIsSynced = true;
    }
    return isOpen(writing);
  }

  private create(): Writing {
    let used = 0;
    for (const name of this.names().filter((name) => ANY_VERSION.test(name))) {
      used += Math.max(fs.statSync(join(this.folder, name), { throwIfNoEntry: false })?.size ?? 0, MIN_FILE_BYTES);
    }
    if (used + MAX_FILE_BYTES > MAX_FOLDER_BYTES) throw new Error("it holds its limit of 256 MiB");
    const file = new SpoolFile(
      join(this.folder, `v1-${`${Date.now()}`.padStart(13, "0")}-${randomBytes(8).toString("hex")}`),
    );
    const descriptor = fs.openSync(file.path + OPEN, "ax", 0o600);
    this.queue.add(file);
    return { file, descriptor, bytes: 0, nameIsSynced: false };
  }

  private names(): string[] {
    makeFolder(this.folder);
    return fs.readdirSync(this.folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));
  }

  private warnOf(error: unknown): void {
    warnOnce(
      `spool ${this.folder}`,
      `cannot use the spool ${this.folder} (${messageOf(error)}). Spans wait in memory.`,
    );
  }
}

function isOpen({ file }: Writing): boolean {
  return fs.existsSync(file.path + OPEN);
}

/** By hand, as each new name has to be synced, and Node's own recursion never ends on some virtual file systems. */
function makeFolder(folder: string): void {
  if (fs.existsSync(folder) || dirname(folder) === folder) return;
  makeFolder(dirname(folder));
  try {
    fs.mkdirSync(folder, 0o700);
  } catch (error) {
    if (Object(error).code !== "EEXIST") throw error;
  }
  syncFolder(dirname(folder));
}

function syncFolder(folder: string): void {
  // Windows cannot open a folder.
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
