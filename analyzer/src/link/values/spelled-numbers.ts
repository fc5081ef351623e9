import type { Quantity } from "./quantities.ts";

const UNITS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const VALUES = new Map<string, number>([
  ...UNITS.map((word, at) => [word, at] as const),
  ...TENS.map((word, at) => [word, 20 + 10 * at] as const),
  ["hundred", 100],
  ["thousand", 1000],
  ["million", 1_000_000],
]);
const WORD = `(?:${[...VALUES.keys()].join("|")})\\b`;
const SPELLED = new RegExp(`\\b${WORD}(?:(?:[ -]|(?<=hundred|thousand) and )${WORD}){0,10}`, "gi");

/** Numbers in English words, as people write amounts: "two hundred and fifty". */
export function spelledNumbersIn(text: string): Quantity[] {
  return Array.from(text.matchAll(SPELLED), (match) => {
    let [total, group] = [0, 0];
    for (const word of match[0].toLowerCase().split(/[ -]/)) {
      const value = VALUES.get(word) ?? 0;
      if (value < 100) group += value;
      else if (value === 100) group = (group || 1) * 100;
      else [total, group] = [total + (group || 1) * value, 0];
    }
    return { type: "number", canonical: `${total + group}`, start: match.index, end: match.index + match[0].length };
  });
}
