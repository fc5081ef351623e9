// JSON text as places in that text. Unlike a parser, this reads JSON that was cut, and lets all else stay as written.

export interface JsonNode {
  kind: "container" | "key" | "string" | "scalar";
  /** Its name in an object. Undefined for a key, and in a list. */
  key?: string;
  parent?: JsonNode;
  /** An object's members, by name. */
  members?: Map<string, JsonNode>;
  /** A list's items, and an item's place among them. */
  items?: JsonNode[];
  index?: number;
  start: number;
  end: number;
  /** A string's value, or a scalar as written. */
  text: string;
  /** A string that the text ends in. */
  isCut?: boolean;
}

const OPENS_LIKE_JSON = /^\s*[[{"]/;
const SCALAR = /-?\d[\d.eE+-]*|true|false|null|NaN|-?Infinity|[a-z-]{1,4}$/y;
/** Beyond this many, the nodes would take too much memory. */
const MAX_NODES = 500_000;
const COLON = /\s*:/y;

/** In the order written, so a container comes before what it holds. Undefined if this is neither JSON nor JSON lines. */
export function jsonNodes(text: string): JsonNode[] | undefined {
  if (!OPENS_LIKE_JSON.test(text)) return undefined;
  const nodes: JsonNode[] = [];
  let parent: JsonNode | undefined;
  let key: string | undefined;
  for (let at = 0; at < text.length; ) {
    const character = text[at];
    if (" \t\r\n,:]}".includes(character)) {
      if (character === "]" || character === "}") parent = parent?.parent;
      at++;
      continue;
    }
    const node = nodeAt(text, at);
    if (!node || nodes.length === MAX_NODES) return undefined;
    nodes.push(node);
    at = node.end;
    if (node.kind === "key") {
      key = node.text;
      continue;
    }
    node.key = key;
    node.parent = parent;
    if (parent?.items) node.index = parent.items.push(node) - 1;
    // Cells in quotes, as in CSV.
    if (!parent && key === undefined && node.kind === "string" && /[,\t]/.test(text[at] ?? "")) return undefined;
    if (key !== undefined) parent?.members?.set(key, node);
    if (node.kind === "container") parent = node;
    key = undefined;
  }
  // Numbers outside any brackets are those of a sentence, such as a card's number after a quotation.
  return nodes.some((node) => node.kind === "scalar" && !node.parent) ? undefined : nodes;
}

function nodeAt(text: string, start: number): JsonNode | undefined {
  const character = text[start];
  if (character === '"') return stringAt(text, start);
  if (character === "{") return { kind: "container", start, end: start + 1, text: "", members: new Map() };
  if (character === "[") return { kind: "container", start, end: start + 1, text: "", items: [] };
  SCALAR.lastIndex = start;
  const [scalar] = SCALAR.exec(text) ?? [];
  const end = SCALAR.lastIndex;
  return scalar && !/^ \d/.test(text.slice(end, end + 2)) ? { kind: "scalar", start, end, text: scalar } : undefined;
}

function stringAt(text: string, start: number): JsonNode | undefined {
  const closing = closingQuote(text, start + 1);
  const isCut = closing === undefined;
  const end = closing ?? text.length;
  const literal = isCut ? `${withoutHalfEscape(text.slice(start))}"` : text.slice(start, end);
  COLON.lastIndex = end;
  try {
    return { kind: COLON.test(text) ? "key" : "string", start, end, text: JSON.parse(literal), isCut };
  } catch {
    return undefined;
  }
}

function withoutHalfEscape(literal: string): string {
  const last = literal.lastIndexOf("\\");
  const isHalf = last > 0 && /^(?:u[\da-f]{0,3})?$/i.test(literal.slice(last + 1)) && !isEscaped(literal, last);
  return isHalf ? literal.slice(0, last) : literal;
}

/** The place after it. */
function closingQuote(text: string, from: number): number | undefined {
  let quote = text.indexOf('"', from);
  while (quote >= 0 && isEscaped(text, quote)) quote = text.indexOf('"', quote + 1);
  return quote < 0 ? undefined : quote + 1;
}

function isEscaped(text: string, at: number): boolean {
  let first = at;
  while (text[first - 1] === "\\") first--;
  return (at - first) % 2 === 1;
}

/** The text with what `change` makes of each key, string and number. All else stays as it was written. */
export function withChanges(text: string, nodes: JsonNode[], change: (node: JsonNode) => string): string {
  let [result, copied] = ["", 0];
  for (const node of nodes) {
    if (node.kind === "container" || (node.kind === "scalar" && !/\d/.test(node.text))) continue;
    const kept = change(node);
    if (kept === node.text) continue;
    result += text.slice(copied, node.start) + JSON.stringify(kept).slice(0, node.isCut ? -1 : undefined);
    copied = node.end;
  }
  return copied === 0 ? text : result + text.slice(copied);
}
