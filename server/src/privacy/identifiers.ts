// Guessing, from a record that mentions a person, what else identifies that person.
import { groupBy, type TiedIdentifier } from "@headwater/model";
import { type Mention, unescaped } from "./mentions.ts";
import type { Field } from "./record-fields.ts";

export type Identifier = Pick<TiedIdentifier, "kind" | "value">;
interface Member {
  key: string;
  value: string;
}

/** How far from a mention something still stands beside it. */
const BESIDE = 400;
/** A longer field is a document or a list, and is not about one person. */
const LONGEST_ABOUT_ONE = 20_000;

const PERSON = "(?:user|enduser|customer|client|account|member|patient|employee|passenger|guest|contact|person|owner)";
const KEYS: [Identifier["kind"], RegExp][] = [
  ["email", /(?:^|_)e?_?mail(?:_address)?$/],
  ["phone", /(?:^|_)(?:(?:tele)?phone|mobile|tel)(?:_number)?$/],
  ["name", new RegExp(`(?:^|_)(?:${PERSON}|full|display)_?name$`)],
  ["id", new RegExp(`(?:^|_)(?:${PERSON}(?:_?id|_number)?|login)$`)],
  ["address", /(?:^|_)(?:street|address(?:_?line)?_?1?)$/],
];
/** These are a person's only in an object that is about one. */
const BARE_KEYS: Record<string, Identifier["kind"]> = { name: "name", id: "id" };
const NAME_PARTS = [/(?:^|_)(?:first|given)_?name$/, /(?:^|_)(?:last|family|sur)_?name$/];

const MEMBER =
  /["']([\w.-]{1,60})["'] ?: ?(?:"([^"\n]{1,100})"|'([^'\n]{1,100})'|(\d{1,20})\b)|\b([\w.]{1,60})=([\w@.+-]{1,100})/g;
const FULL_NAME = "\\p{Lu}[\\p{L}'-]{1,30}(?: \\p{Lu}[\\p{L}'-]{1,30}){1,2}";
const IN_PROSE: [Identifier["kind"], RegExp][] = [
  ["email", /(?<![\w.+-])([\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,5})/gi],
  ["phone", /(?<![\w+-])(\+\d(?:[ ().-]{0,2}\d){7,14}|(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4})(?!\d)/g],
  ["name", new RegExp(`(?:[Nn]ame is|[Nn]ame:|I am|I'm|[Tt]his is) (${FULL_NAME})`, "gu")],
  ["name", new RegExp(`(${FULL_NAME})"? <[^<>@ ]{1,64}@`, "gu")],
  ["id", new RegExp(`\\b${PERSON} (?:id|number)(?: is|:) ([\\w-]{1,60})`, "gi")],
];

/** What stands beside the mention, and what the record's other fields say of just one person. */
export function identifiersBeside(mention: Mention, others: Field[]): Identifier[] {
  const { before, after } = surroundings(mention);
  const beside = before + unescaped(mention.text.slice(mention.from, mention.to)) + after;
  const isMember = /["'] ?: ?["']?$/.test(before) && /^["',}]/.test(after);
  const inProse = IN_PROSE.flatMap(([kind, pattern]) =>
    [...beside.matchAll(pattern)].map(([, value]) => ({ kind, value })),
  );
  const attributes = others.flatMap(({ key, text }) => (key && /^[^\n{[]{1,100}$/.test(text) ? member(key, text) : []));
  const inOthers = others
    .filter(({ text }) => text.length <= LONGEST_ABOUT_ONE)
    .flatMap(({ text }) => identifiersIn(unrivalled(membersOf(unescaped(text)))));
  return [
    ...identifiersIn(unrivalled(membersOf(beside)), isMember),
    ...inProse,
    ...identifiersIn(attributes),
    ...inOthers,
  ];
}

/** Up to the braces of the object that holds it. In a table or a log, each line may be about someone else. */
function surroundings({ text, from, to }: Mention): { before: string; after: string } {
  const upTo = (side: string[], opens: string, closes: string): string[] => {
    let depth = 0;
    const end = side.findIndex((unit) => {
      depth += Number(unit === opens) - Number(unit === closes);
      return depth < 0;
    });
    return end < 0 ? side : side.slice(0, end + 1);
  };
  const before = upTo([...unescaped(text.slice(Math.max(0, from - BESIDE), from))].reverse(), "}", "{")
    .reverse()
    .join("");
  const after = upTo([...unescaped(text.slice(to, to + BESIDE))], "{", "}").join("");
  if (/["'] ?: ?["']?$/.test(before)) return { before, after };
  return { before: before.slice(before.lastIndexOf("\n") + 1), after: after.split("\n", 1)[0] };
}

function member(key: string, value: string): Member {
  const words = key.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/[.-]/g, "_");
  return { key: words.toLowerCase(), value: value.trim() };
}

function membersOf(text: string): Member[] {
  return [...text.matchAll(MEMBER)].map(([, key, a, b, c, name, d]) => member(key ?? name, a ?? b ?? c ?? d));
}

/** A key with several values belongs to a list of people. */
function unrivalled(members: Member[]): Member[] {
  const byKey = [...groupBy(members, ({ key }) => key).values()];
  return byKey.flatMap(([first, ...rest]) => (rest.every(({ value }) => value === first.value) ? first : []));
}

function identifiersIn(members: Member[], isAboutPerson = false): Identifier[] {
  const found = members.flatMap(({ key, value }): Identifier | [] => {
    const bare = isAboutPerson && Object.hasOwn(BARE_KEYS, key) ? BARE_KEYS[key] : undefined;
    const kind = KEYS.find(([, pattern]) => pattern.test(key))?.[0] ?? bare;
    return kind ? { kind, value } : [];
  });
  const [first, last] = NAME_PARTS.map((pattern) => members.find(({ key }) => pattern.test(key))?.value);
  const names = [first && last && `${first} ${last}`, last].flatMap((value) =>
    value ? { kind: "name" as const, value } : [],
  );
  return [...found, ...names];
}
