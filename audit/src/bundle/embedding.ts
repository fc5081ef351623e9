// How a web page holds its bundle. No "<" stands in the JSON, so nothing in it can become part of the visible page.
const OPENING = '<script type="application/json" id="headwater-bundle">';

export const EMPTY_SLOT = `${OPENING}</script>`;

export function embed(json: string, page: string): string {
  return page.replace(OPENING, () => OPENING + json.replaceAll("<", "\\u003c"));
}

/** The bundle, and the page without it. Line ends and white space at the end, which editors change, do not count. */
export function unembed(text: string): { json: string; page: string } | undefined {
  const opening = text.indexOf(OPENING);
  if (opening < 0) return undefined;
  const from = opening + OPENING.length;
  const next = text.indexOf("<", from);
  const to = next < 0 ? text.length : next;
  const page = (text.slice(0, from) + text.slice(to)).replace(/\r\n?/g, "\n");
  return { json: text.slice(from, to), page: page.replace(/(?<![ \t\n])[ \t\n]*$/, "\n") };
}
