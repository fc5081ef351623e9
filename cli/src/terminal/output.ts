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

/** Few enough for the memory of one piece to be used again for the next. */
const ITEMS_AT_ONCE = 50;

/**
 * A long run's report is written in pieces, since as one string it would take gigabytes, or not fit at all. Any field
 * that can be iterated is a list, so its items need not all be there at once.
 */
export async function printJson(value: unknown): Promise<void> {
  const fields = isObject(value) ? Object.entries(value).filter(([, field]) => field !== undefined) : [];
  let piece = "";
  for (const [place, [name, field]] of fields.entries()) {
    piece += `${place === 0 ? "{" : ","}${safeJson(name)}:${isList(field) ? "[" : safeJson(field)}`;
    if (!isList(field)) continue;
    const items: unknown[] = [];
    for (const item of field) {
      if (items.length === ITEMS_AT_ONCE) {
        await write(`${piece}${safeJson(items.splice(0)).slice(1, -1)},`);
        piece = "";
      }
      items.push(item);
    }
    piece += safeJson(items).slice(1);
  }
  await write(fields.length > 0 ? `${piece}}\n` : `${safeJson(value)}\n`);
}

function isList(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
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
