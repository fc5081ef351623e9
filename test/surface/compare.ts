import { readFileSync, writeFileSync } from "node:fs";

const MOST_SHOWN = 40;

/** What to tell someone whose change made `now` out of `promised`. Empty if they agree. */
export function complaint(promised: string[], now: string[]): string {
  const [before, after] = [new Set(promised), new Set(now)];
  const gone = promised.filter((line) => !after.has(line));
  const added = now.filter((line) => !before.has(line));
  return [
    listing(gone, "-", "BREAKING: this was removed or changed, and programs may rely on it. Put it back."),
    listing(added, "+", "This is new, and would be kept for ever. If you mean that, run `npm run surface`."),
  ].join("");
}

function listing(lines: string[], mark: string, heading: string): string {
  if (lines.length === 0) return "";
  const shown = lines.slice(0, MOST_SHOWN).map((line) => `${mark} ${line}\n`);
  return `${heading}\n${shown.join("")}${lines.length > MOST_SHOWN ? `and ${lines.length - MOST_SHOWN} more\n` : ""}`;
}

/** Throws unless `surface/NAME.txt` holds just these facts. Under `npm run surface`, writes them there. */
export function holdTo(name: string, facts: string[]): void {
  const file = new URL(`../../surface/${name}.txt`, import.meta.url);
  const now = [...new Set(facts)].sort();
  if (process.env.REWRITE_SURFACE) writeFileSync(file, now.map((line) => `${line}\n`).join(""));
  const promised = readFileSync(file, "utf8").split(/\r?\n/).filter(Boolean);
  const message = complaint(promised, now);
  if (message) throw new Error(`surface/${name}.txt no longer holds. See docs/compatibility.md.\n${message}`);
}
