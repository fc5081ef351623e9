import type { ReactNode } from "react";

const MOST_MARKS = 50;

/** Text with the occurrences of one value, or of several, marked whatever their case. */
export function Marked({ text, value = [] }: { text: string; value?: string | string[] }): ReactNode {
  const values = [value].flat().filter(Boolean);
  if (values.length === 0) return text;
  const parts: ReactNode[] = [];
  let end = 0;
  for (const match of text.matchAll(patternIn(text, values))) {
    parts.push(text.slice(end, match.index), <mark key={match.index}>{match[0]}</mark>);
    end = match.index + match[0].length;
    if (parts.length === 2 * MOST_MARKS) break;
  }
  return [...parts, text.slice(end)];
}

/** "25" is not marked inside "1250", but "2.5" is as "2.50". Letters that a search found only inside a word are. */
function patternIn(text: string, values: string[]): RegExp {
  const literals = values
    .toSorted((a, b) => b.length - a.length)
    .map(
      (value) =>
        value.slice(0, 500).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") +
        (/^\d{1,20}\.\d{1,20}$/.test(value) ? "0{0,4}" : ""),
    )
    .join("|");
  const whole = new RegExp(`(?<![a-z0-9])(?:${literals})(?![a-z0-9])`, "gi");
  return values.length === 1 && /\p{L}{3}/u.test(values[0]) && text.search(whole) < 0
    ? new RegExp(literals, "gi")
    : whole;
}
