// Plays a file's edits again, to learn which of them wrote each line.
import type { Replacement } from "../../link/files/replacements.ts";
import type { Event } from "../../read/event.ts";
import { commonSubsequence } from "../diff/common-subsequence.ts";
import { type Change, linesOf } from "./changes.ts";
import { placeOf } from "./patches.ts";

/** An edit wrote the line, or else it was first seen in a read, after the edits that `may` have written it. */
type Source = { edit: Event } | { read: Event; may: Event[] };
export type Line = { text: string; source: Source };
export type Touch = { event: Event } & ({ change: Change } | { shows: string[] });

export interface Replayed {
  /** The file as it was last known. Absent if it never was. */
  lines?: Line[];
  /** The edits since, of which the first could not be played. */
  unplayed: { event: Event; change: Change }[];
}

export function replay(touches: Touch[]): Replayed {
  let { lines, unplayed }: Replayed = { unplayed: [] };
  for (const touch of touches) {
    if ("shows" in touch) {
      lines = withRead(lines, unplayed, touch.shows, touch.event);
      unplayed = [];
      continue;
    }
    const { event, change } = touch;
    const known = unplayed.length === 0 ? lines : undefined;
    const next = applied(known, change, { edit: event });
    if (next) [lines, unplayed] = [next, []];
    else unplayed.push(touch);
  }
  return { lines, unplayed };
}

/** Replacements that could not be played can be taken back from a later read, and played from there. */
function withRead(known: Line[] | undefined, unplayed: Replayed["unplayed"], shown: string[], read: Event): Line[] {
  let earlier = shown;
  let from = unplayed.length;
  for (; from > 0; from--) {
    const undone = takenBack(earlier, unplayed[from - 1].change);
    if (!undone) break;
    earlier = undone;
  }
  const may = unplayed.map(({ event }) => event);
  let lines: Line[] | undefined = rewritten(known ?? [], earlier, { read, may: may.slice(0, from) });
  for (const { event, change } of unplayed.slice(from)) lines &&= applied(lines, change, { edit: event });
  return rewritten(lines ?? known ?? [], shown, { read, may });
}

function takenBack(lines: string[], change: Change): string[] | undefined {
  const asText = (some: string[]): string => some.map((line) => `${line}\n`).join("");
  const replacements =
    change.kind === "patch"
      ? change.hunks.map(({ before, after }) => ({ before: asText(before), after: asText(after), everywhere: false }))
      : change.kind === "replace" && change.replacements;
  if (!replacements) return undefined;
  let text = asText(lines);
  for (const { before, after, everywhere } of replacements.toReversed()) {
    const parts = text.split(after);
    if (everywhere || after === "" || parts.length !== 2) return undefined;
    text = parts.join(before);
  }
  return linesOf(text);
}

/** Undefined if the change cannot be played, or does not fit. */
function applied(lines: Line[] | undefined, change: Change, source: Source): Line[] | undefined {
  if (change.kind === "delete") return [];
  if (change.kind === "write") return rewritten(lines ?? [], linesOf(change.text), source);
  switch (change.kind) {
    case "append":
      return lines && spliced(lines, lines.length, 0, linesOf(change.text), source);
    case "insert":
      return lines && change.after <= lines.length
        ? spliced(lines, change.after, 0, linesOf(change.text), source)
        : undefined;
    case "replace":
      return change.replacements.reduce((now, replacement) => replaced(now, replacement, source), lines);
    case "patch": {
      let [from, shift] = [0, 0];
      return change.hunks.reduce((now, hunk) => {
        const at =
          now && placeOf(textsOf(now), { ...hunk, at: hunk.at === undefined ? undefined : hunk.at + shift }, from);
        if (!now || at === undefined) return undefined;
        from = at + hunk.after.length;
        shift += hunk.after.length - hunk.before.length;
        return spliced(now, at, hunk.before.length, hunk.after, source);
      }, lines);
    }
    default:
      return undefined;
  }
}

function replaced(lines: Line[] | undefined, replacement: Replacement, source: Source): Line[] | undefined {
  const [before, after] = [replacement.before, replacement.after].map((text) => text.replaceAll("\r\n", "\n"));
  // That is how some editors make a file.
  if (before === "") return lines?.length ? undefined : rewritten([], linesOf(after), source);
  if (!lines) return undefined;
  const parts = `${textsOf(lines).join("\n")}\n`.split(before);
  if (parts.length < 2 || (parts.length > 2 && !replacement.everywhere)) return undefined;
  const texts = linesOf(parts.join(after));
  // Lines that repeat, such as a closing brace, are told apart by their place.
  const above = parts[0].split("\n").length - 1;
  const below = Math.max(0, parts[parts.length - 1].split("\n").length - 2);
  return spliced(lines, above, lines.length - above - below, texts.slice(above, texts.length - below), source);
}

const textsOf = (lines: Line[]): string[] => lines.map(({ text }) => text);

function spliced(lines: Line[], at: number, count: number, texts: string[], source: Source): Line[] {
  return lines.slice(0, at).concat(rewritten(lines.slice(at, at + count), texts, source), lines.slice(at + count));
}

/** As in `git blame`, a line that is written again unchanged keeps its source. */
function rewritten(old: Line[], texts: string[], source: Source): Line[] {
  const lines = texts.map((text) => ({ text, source }));
  for (const [from, to] of commonSubsequence(textsOf(old), texts).matches) lines[to] = old[from];
  return lines;
}
