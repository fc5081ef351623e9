const UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
const TIME = String.raw`\d{4}-\d\d-\d\dT[\d:.]+Z`;
const SPAN_ID = String.raw`\b[0-9a-f]{16}\b`;

/**
 * The output must be the text that a page shows, but for white space, times and ids, and whatever `…` stands for.
 * Gives each shown run id with the real one, or undefined if the output is something else.
 */
export function matchShown(shown: string, output: string): [string, string][] | undefined {
  const ids: string[] = [];
  const parts = shown.split(new RegExp(`(\\s*…\\s*|\\s+|${UUID}|${TIME}|${SPAN_ID})`)).map((part, index) => {
    if (index % 2 === 0) return part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    if (part.includes("…")) return "[^]*?";
    if (part.trim() === "") return "\\s*";
    if (!new RegExp(UUID).test(part)) return `(?:${TIME}|${SPAN_ID})`;
    ids.push(part);
    return `(${UUID})`;
  });
  const match = new RegExp(`^\\s*${parts.join("")}\\s*$`).exec(output);
  return match ? ids.map((id, index) => [id, match[index + 1]]) : undefined;
}
