/** HTML that is ours. Any other value is written as text. */
export class Markup {
  constructor(readonly text: string) {}
}

type Piece = Markup | string | number | false | null | undefined | Piece[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** Control codes, and the marks that would reorder the text around them. Listed, so that no new Unicode changes a page. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const UNSEEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

export function html(ours: TemplateStringsArray, ...pieces: Piece[]): Markup {
  return new Markup(ours.map((text, at) => text + written(pieces[at])).join(""));
}

function written(piece: Piece): string {
  if (piece instanceof Markup) return piece.text;
  if (Array.isArray(piece)) return piece.map(written).join("");
  if (piece === false || piece == null) return "";
  return `${piece}`
    .replace(/[&<>"]/g, (mark) => ENTITIES[mark])
    .replace(UNSEEN, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
