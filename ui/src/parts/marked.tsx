import type { ReactNode } from "react";

const MOST_MARKS = 50;

/** Text with the occurrences of a value marked, whatever their case. */
export function Marked({ text, value }: { text: string; value?: string }): ReactNode {
  if (!value) return text;
  const parts: ReactNode[] = [];
  let end = 0;
  for (const match of text.matchAll(wholeToken(value))) {
    parts.push(text.slice(end, match.index), <mark key={match.index}>{match[0]}</mark>);
    end = match.index + match[0].length;
    if (parts.length === 2 * MOST_MARKS) break;
  }
  return [...parts, text.slice(end)];
}

/** "25" is not marked inside "1250". */
function wholeToken(value: string): RegExp {
  const literal = value.slice(0, 500).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![a-z0-9])${literal}(?![a-z0-9])`, "gi");
}
