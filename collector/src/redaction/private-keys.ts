// PEM and PGP private keys: whole, cut at either end, escaped, or with a number or a quote on each line.
import type { Find, Rule } from "./rule.ts";

const MARKER = /-----(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const LINE = /[A-Za-z\d+/=]{40,100000}/g;
/** A short last line, or what a cut has left of one. */
const LAST_LINE = /^(?:\s|\\{1,8}[nr]){0,40}(?:\d{1,6}[→\t])?[A-Za-z\d+/=]{1,39}(?=$|[\r\n\\"'…]|\.{3})/;
/** The most that stands between a marker and the key, such as headers, and between two of its lines. */
const MARGIN = 200;
const GAP = 40;

export const privateKeys: Rule = {
  knownBy: "form",
  hint: "-(?=----)(?<=PRIVATE KEY-|KEY BLOCK-)",
  *find(text) {
    const markers = [...text.matchAll(MARKER)];
    let done = 0;
    for (const [at, marker] of markers.entries()) {
      const [start, end] = [marker.index, marker.index + marker[0].length];
      if (start < done) continue;
      const key =
        marker[1] === "BEGIN" ? keyAfter(text, start, end, markers[at + 1]) : keyBefore(text, done, start, end);
      done = key?.end ?? end;
      if (key) yield key;
    }
  },
};

function keyAfter(text: string, start: number, from: number, next?: RegExpExecArray): Find | undefined {
  const body = text.slice(from, next?.index);
  const [block] = blocksIn(body);
  const key = block?.start <= MARGIN ? block : { end: 0, value: "" };
  if (key.value && next?.[1] === "END" && body.length - key.end <= MARGIN)
    return { start, end: next.index + next[0].length, value: key.value };
  const [last = ""] = LAST_LINE.exec(body.slice(key.end, key.end + MARGIN)) ?? [];
  const value = key.value + last;
  return value ? { start, end: from + key.end + last.length, value } : undefined;
}

function keyBefore(text: string, from: number, to: number, end: number): Find | undefined {
  const block = blocksIn(text.slice(from, to)).at(-1);
  return block && to - from - block.end <= 2 * GAP ? { start: from + block.start, end, value: block.value } : undefined;
}

/** Each row of full lines of base64. */
function blocksIn(text: string): Find[] {
  // Escapes give way to text of the same length, so that places stay true.
  const plain = text
    .replace(/\\{1,8}[nrt]/g, (escaped) => " ".repeat(escaped.length))
    .replace(/\\{1,8}(?:\/|u002[bf]|u003d)/gi, (escaped) => "+".repeat(escaped.length));
  const blocks: Find[] = [];
  for (const { 0: line, index: start } of plain.matchAll(LINE)) {
    // A plus may be an escape's stand-in or a diff's margin, so only letters and digits make the value.
    const [end, value] = [start + line.length, line.replace(/[+/=]/g, "")];
    const block = blocks.at(-1);
    if (block && start - block.end <= GAP) Object.assign(block, { end, value: block.value + value });
    else blocks.push({ start, end, value });
  }
  return blocks;
}
