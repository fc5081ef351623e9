import { asList } from "./collections.ts";

/** Whether `text` fits one of the patterns, in which `*` stands for any text. */
export function fits(patterns: string | string[], text: string): boolean {
  return asList(patterns).some((pattern) => {
    const [first, ...rest] = pattern.split("*");
    const last = rest.pop();
    if (last === undefined) return text === first;
    let at = text.startsWith(first) ? first.length : -1;
    for (const piece of rest) {
      const found = at < 0 ? -1 : text.indexOf(piece, at);
      at = found < 0 ? -1 : found + piece.length;
    }
    return at >= 0 && text.length - last.length >= at && text.endsWith(last);
  });
}
