import { isObject } from "@headwater/model";
import { OutputClosed, OutsideError } from "../errors.ts";
import { clean, safeJson } from "./clean.ts";
import { layOut, type Story } from "./story.ts";

const { stdout, stderr } = process;
const WIDEST = 110;

// A failed write reaches its own callback. With no listener, it would also end the process with a stack trace.
stdout.on("error", () => {});
stderr.on("error", () => {});

/** Resolves once the text has left, so that a slow reader slows us and memory stays flat. */
function write(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    stdout.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (!error) resolve();
      else if (error.code === "EPIPE") reject(new OutputClosed());
      else reject(new OutsideError(`The output could not be written (${error.message}).`));
    });
  });
}

const ITEMS_AT_ONCE = 1000;

/** A long run's report is written in pieces, since as one string it would take gigabytes, or not fit at all. */
export async function printJson(value: unknown): Promise<void> {
  const isLong = (field: unknown): field is unknown[] => Array.isArray(field) && field.length > ITEMS_AT_ONCE;
  const fields = isObject(value) ? Object.entries(value).filter(([, field]) => field !== undefined) : [];
  if (!fields.some(([, field]) => isLong(field))) return write(`${safeJson(value)}\n`);
  for (const [place, [name, field]] of fields.entries()) {
    await write(`${place === 0 ? "{" : ","}${safeJson(name)}:${isLong(field) ? "" : safeJson(field)}`);
    if (!isLong(field)) continue;
    for (let at = 0; at < field.length; at += ITEMS_AT_ONCE)
      await write((at === 0 ? "[" : ",") + safeJson(field.slice(at, at + ITEMS_AT_ONCE)).slice(1, -1));
    await write("]");
  }
  await write("}\n");
}

/** For a format whose writer has made the text safe. */
export function printText(text: string): Promise<void> {
  return write(text);
}

export function printStory(story: Story): Promise<void> {
  const width = Math.min(stdout.columns || Number(process.env.COLUMNS) || 100, WIDEST);
  const colour = Boolean(stdout.isTTY) && !process.env.NO_COLOR && stdout.hasColors();
  return write(layOut(story, { width, colour }));
}

let statusShown = false;

/** One line on stderr. */
export function tell(message: string): void {
  clearStatus();
  stderr.write(`${clean(message)}\n`);
}

/** A line on a terminal's stderr that the next one replaces. */
export function showStatus(message: string): void {
  // Wrapping is off while it is written, since a line that wrapped could not be erased.
  stderr.write(`\r\x1b[K\x1b[?7l${clean(message)}\x1b[?7h`);
  statusShown = true;
}

export function clearStatus(): void {
  if (statusShown) stderr.write("\r\x1b[K");
  statusShown = false;
}
