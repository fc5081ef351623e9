// Finding a text in records, whose values are often JSON inside JSON.
import { joinRecord, type RecordTexts } from "@headwater/model";

/** Each level of nesting doubles an escape's backslashes. */
const BACKSLASHES = "\\\\{1,64}";
const SPACE = `(?:\\s|\\+|%20|${BACKSLASHES}(?:[nrt]|u00(?:20|a0|09|0a|0d))){1,64}`;
/** With it in place of the content, the keys of content attributes are still read. */
const NO_CONTENT = JSON.stringify({ attributes: {}, events: [], statusMessage: "" });
const SHORT_ESCAPES: Record<string, string> = { '"': '"', "'": "'", "/": "/", "\\": "", "\b": "b", "\f": "f" };

/** Matches any of the texts, in any case, with any of its characters escaped as in JSON or in a URL. */
export function mentionOf(texts: string[]): RegExp {
  const spellings = texts
    .flatMap((text) => [text, text.toUpperCase(), text.toLowerCase()])
    .flatMap((text) => [text, text.normalize("NFC"), text.normalize("NFD")]);
  const patterns = spellings.map((text) =>
    text
      .split(/\s+/)
      .map((word) => [...word].map(anyWriting).join(""))
      .join(SPACE),
  );
  return new RegExp([...new Set(patterns)].join("|"), "iu");
}

function anyWriting(character: string): string {
  const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, "0");
  const cases = [character.toLowerCase(), character.toUpperCase(), character].filter((one) => [...one].length === 1);
  const writings = cases.flatMap((one) => [
    `\\u{${hex(one.codePointAt(0) as number, 1)}}`,
    Array.from({ length: one.length }, (_, at) => `${BACKSLASHES}u${hex(one.charCodeAt(at), 4)}`).join(""),
    [...Buffer.from(one)].map((byte) => `%${hex(byte, 2)}`).join(""),
  ]);
  if (character in SHORT_ESCAPES) writings.push(BACKSLASHES + SHORT_ESCAPES[character]);
  return `(?:${[...new Set(writings)].join("|")})`;
}

/** The deepest part of a stored record that holds a mention. */
export function partWith(mention: RegExp, texts: RecordTexts): keyof RecordTexts | undefined {
  const suspects = (["structure", "content"] as const).filter((part) => mention.test(texts[part]));
  try {
    // The texts also hold field names and times, which are ours and mention nobody.
    return suspects.find((part) => mention.test(whatWasSent(part === "content" ? texts : { ...texts, content: "" })));
  } catch {
    // It is no record that we wrote.
    return suspects[0];
  }
}

function whatWasSent(texts: RecordTexts): string {
  const stored = joinRecord("", "", { ...texts, content: texts.content || NO_CONTENT });
  const { name, status, attributes, body, severity, events, links, resource, scope } = stored;
  const nested = [events.map((event) => [event.name, event.attributes]), links.map((link) => link.attributes)];
  return JSON.stringify([
    name,
    status.message,
    attributes,
    body,
    severity?.text,
    nested,
    resource,
    Object.values(scope),
  ]);
}
