const FENCE = "```";
const OPENING = /```(\w*)|<(code|execute\w*)>/g;
const CLOSING_TAG = /<\/(?:code|execute\w*)>/g;

/** The code that stands between fences or tags in a text. */
export function codeBlocksIn(text: string): { language: string; code: string }[] {
  // To search in vain from each opening that is never closed would take quadratic time.
  const lastAt = new Map(Array.from(text.matchAll(CLOSING_TAG), ({ 0: tag, index }) => [tag, index]));
  const lastFenceAt = text.lastIndexOf(FENCE);
  const lastBreakAt = lastFenceAt < 0 ? -1 : text.lastIndexOf("\n", lastFenceAt);

  const blocks: { language: string; code: string }[] = [];
  OPENING.lastIndex = 0;
  for (let match = OPENING.exec(text); match; match = OPENING.exec(text)) {
    const [, language, tag] = match;
    const closing = tag ? `</${tag}>` : FENCE;
    if ((tag ? (lastAt.get(closing) ?? -1) : lastBreakAt) < OPENING.lastIndex) continue;
    const start = tag ? OPENING.lastIndex : text.indexOf("\n", OPENING.lastIndex) + 1;
    const end = text.indexOf(closing, start);
    blocks.push({ language: (tag ?? language).toLowerCase(), code: text.slice(start, end).trim() });
    OPENING.lastIndex = end + closing.length;
  }
  return blocks;
}
