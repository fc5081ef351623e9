import { readdir, readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError } from "@headwater/model";

export const STANDARD_INPUT = "-";
/** OpenHands keeps a conversation's tokens in it, beside the folder of its events. */
export const STATE_FILE = "base_state.json";

const READ_FAILURES: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  ELOOP: "it is a link that leads back to itself",
  EACCES: "permission to read it is denied",
};

let piped: Promise<Buffer> | undefined;

/** The content of a file, of standard input, or of a folder that has a file for each event. */
export function bytesOf(name: string): Promise<Buffer> {
  if (name !== STANDARD_INPUT) {
    return readFile(name).catch((error: NodeJS.ErrnoException) =>
      error.code === "EISDIR" ? joinedEvents(name).catch((error) => refuse(name, error)) : refuse(name, error),
    );
  }
  if (process.stdin.isTTY) throw new InputError(`"-" stands for standard input, but nothing is piped to it.`);
  piped ??= buffer(process.stdin);
  return piped;
}

/** OpenHands writes each event to a numbered file. Gives those of a folder's entries, in order. */
export function eventFilesIn(folder: string, entries: string[]): string[] {
  const isNamed = basename(resolve(folder)) === "events";
  const events = entries.filter(
    (name) => /^event[-_]\d+[-_][\da-f-]{8,}\.json$/.test(name) || (isNamed && /^\d+\.json$/.test(name)),
  );
  return events.sort(new Intl.Collator("en", { numeric: true }).compare);
}

async function joinedEvents(folder: string): Promise<Buffer> {
  const state = await readFile(join(folder, "..", STATE_FILE), "utf8").catch(() => "{}");
  const events: string[] = [];
  for (const name of eventFilesIn(folder, await readdir(folder)))
    events.push(await readFile(join(folder, name), "utf8"));
  // A file to a line, so that a fault is told by its place among them.
  return Buffer.from([...events, state].map((text) => text.replace(/[\r\n]/g, " ")).join("\n"));
}

function refuse(name: string, { code = "", message }: NodeJS.ErrnoException): never {
  throw new InputError(`${name}: ${READ_FAILURES[code] ?? message}.`);
}
