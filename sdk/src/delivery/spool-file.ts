import { readFileSync, renameSync, rmSync } from "node:fs";
import type { Batch } from "./batches.ts";

export const OPEN = ".open";
const SEALED = ".jsonl";
/** Files of other versions are left to the SDKs that know them. */
export const FILE_NAME = /^(v1-\d{13}-[\da-f]{16})\.(?:open|jsonl)$/;

/** One file of a spool, whichever process wrote it. Another process may seal, send or delete it at any moment. */
export class SpoolFile implements Batch {
  readonly size = 0;
  /** With no ending. */
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  body(): Uint8Array | undefined {
    // Its writer sees the new name, and goes on in another file. So nobody needs to know whether that one is alive.
    unlessGone(() => renameSync(this.path + OPEN, this.path + SEALED));
    const lines = unlessGone(() => readFileSync(this.path + SEALED, "utf8"))?.split("\n") ?? [];
    const resourceSpans = lines.flatMap(resourceSpansOf);
    return resourceSpans.length > 0 ? Buffer.from(JSON.stringify({ resourceSpans })) : undefined;
  }

  discard(): void {
    rmSync(this.path + SEALED, { force: true });
  }
}

/** A torn line gives nothing. Its sequence number is then a hole. */
function resourceSpansOf(line: string): unknown[] {
  try {
    const { resourceSpans } = JSON.parse(line);
    return Array.isArray(resourceSpans) ? resourceSpans : [];
  } catch {
    return [];
  }
}

function unlessGone<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (Object(error).code !== "ENOENT") throw error;
    return undefined;
  }
}
