import type { Random } from "../support/random.ts";
import { type Content, Fact, render, Text } from "./fact.ts";
import { LANGUAGES, type Language } from "./languages.ts";

const DOMAINS = [
  { record: "order", owner: "customer", option: "product", act: "refund", prefix: "ORD" },
  { record: "reservation", owner: "guest", option: "room", act: "book", prefix: "RSV" },
  { record: "invoice", owner: "vendor", option: "account", act: "pay", prefix: "INV" },
  { record: "ticket", owner: "reporter", option: "server", act: "assign", prefix: "OPS" },
  { record: "appointment", owner: "patient", option: "slot", act: "schedule", prefix: "APT" },
  { record: "shipment", owner: "recipient", option: "carrier", act: "send", prefix: "SHP" },
];
const STEMS = "billing cart parser session ledger router cache export search report upload queue tax audit".split(" ");
const DIGITS = "0123456789";
const HEX = "0123456789abcdef";
const DAY_MS = 86_400_000;

/** Makes the values of one run, in its language and line of business. */
export class World {
  readonly domain: (typeof DOMAINS)[number];
  readonly language: Language;
  private readonly taken = new Set<string>();

  constructor(readonly random: Random) {
    this.domain = random.pick(DOMAINS);
    this.language = random.chance(0.3) ? LANGUAGES[0] : random.pick(LANGUAGES);
  }

  id(): Fact {
    const { random, domain } = this;
    const shape = random.pick([
      () => `${domain.prefix}-${random.chars(DIGITS, 5)}`,
      () => `${domain.prefix.toLowerCase()}_${random.chars(HEX, 10)}`,
      () => `${random.chars("BCDFGHJKMPQRWXZ", 3)}${random.chars(DIGITS, 1)}${random.chars("BCDFG2345", 2)}`,
      () => [8, 4, 4, 4, 12].map((length) => random.chars(HEX, length)).join("-"),
      () => `${random.int(1, 9)}${random.chars(DIGITS, 9)}`,
    ]);
    return this.identifier(this.fresh(shape));
  }

  /** An id that differs from `id` in its last character, or goes on after it. */
  nearMiss({ value }: Fact): Fact {
    const { random } = this;
    const id = String(value);
    const ending = (): string => random.chars(DIGITS, 1);
    return this.identifier(
      this.fresh(() => random.pick([id.slice(0, -1) + ending(), id + ending(), `${id}-${ending()}B`])),
    );
  }

  smallId(): Fact {
    return new Fact("small id", Number(this.fresh(() => String(this.random.int(2, 60)))));
  }

  amount(): Fact {
    const { random } = this;
    return this.number(
      "number",
      random.pick([random.int(11, 99), random.int(100, 999), random.int(1000, 499_999) / 100]),
    );
  }

  number(type: "number" | "derived", exact: number, operands: Fact[] = []): Fact {
    const { locale, currency } = this.language;
    const value = Math.round(exact * 100) / 100;
    const formats = [{ style: "currency", currency } as const, {}];
    return new Fact(type, value, () => value.toLocaleString(locale, this.random.pick(formats)), operands);
  }

  date(): Fact {
    return this.day("date", Date.UTC(2025, 0, this.random.int(1, 365)));
  }

  daysAfter(date: Fact, days: Fact): Fact {
    return this.day("derived", Date.parse(String(date.value)) + Number(days.value) * DAY_MS, [date, days]);
  }

  name(): Fact {
    const { givenNames, familyNames, space } = this.language;
    const name = this.fresh(() => {
      const [given, family] = [this.random.pick(givenNames), this.random.pick(familyNames)];
      return space ? `${given} ${family}` : family + given;
    });
    const unaccented = name
      .normalize("NFD")
      .replace(/[\u0301\u0303]/g, "")
      .normalize();
    return new Fact("name", name, () => this.random.pick([name, name, name.toUpperCase(), unaccented]));
  }

  path(extension: string): Fact {
    const { random } = this;
    const stem = (): string => random.pick(random.chance(0.15) ? this.language.words.slice(10) : STEMS);
    return new Fact(
      "path",
      this.fresh(() => `${random.pick(["src", "lib", "/srv/app"])}/${random.pick(STEMS)}/${stem()}.${extension}`),
    );
  }

  /** The name of a function. */
  symbol(): Fact {
    const { random } = this;
    return new Fact(
      "identifier",
      this.fresh(() => `${random.pick(["load", "merge", "format"])}_${random.pick(STEMS)}_${random.pick(STEMS)}`),
    );
  }

  url(): Fact {
    const { random } = this;
    const page = (): string =>
      random.pick([`${random.int(100, 9999)}`, `${random.pick(STEMS)}-guide`, `view?p=${random.int(10, 999)}`]);
    const url = this.fresh(
      () => `https://${random.pick(["news", "docs"])}.example.org/${random.pick(STEMS)}/${page()}`,
    );
    return new Fact("url", url, () => random.pick([url, `<${url}>`, `[1](${url})`]));
  }

  /** Words that nobody copies. */
  filler(low = 5, high = 14): string {
    return this.random.several(low, high, () => this.random.pick(this.language.words)).join(this.language.space);
  }

  passage(): Fact {
    const words = this.filler(14, 40);
    return new Fact("passage", words, () =>
      this.random.pick([words, `“${words}”`, words.replaceAll(/(.{50,}?) /g, "$1\n")]),
    );
  }

  ask(...facts: Fact[]): Text {
    return this.sentence(this.language.asks, facts);
  }

  tell(...facts: Fact[]): Text {
    return this.sentence(this.language.tells, facts);
  }

  /** A tool's result, among the counts and boilerplate that real ones carry, in one of the usual wrappings. */
  result(fields: Record<string, Content>): Content {
    const { random } = this;
    const noise = { page: 1, total: random.int(1, 60), took_ms: random.int(11, 400), api_version: "2024-10-01" };
    const body = {
      ...fields,
      ...(random.chance(0.6) && noise),
      ...(random.chance(0.3) && { notice: this.language.boilerplate }),
    };
    const facts: Fact[] = [];
    const plain = render(body, facts);
    const asLines = Object.entries(plain as object).map(
      ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    const nested = { content: [{ type: "text", text: new Text(JSON.stringify(plain), facts) }] };
    return random.pick<Content>([body, body, { data: body }, nested, new Text(asLines.join("\n"), facts)]);
  }

  private sentence(templates: string[], facts: Fact[]): Text {
    const values = facts.map((fact) => fact.respell()).join(this.language.space ? "; " : "、");
    return new Text(
      this.random.pick(templates).replace("_", () => values),
      facts,
    );
  }

  private identifier(id: string): Fact {
    const wide = id.replace(/[!-~]/g, (char) => String.fromCharCode(char.charCodeAt(0) + 0xfee0));
    const spellings = [
      id,
      id,
      `#${id}`,
      id.toLowerCase(),
      this.language.space ? id.replace(/^([A-Z]+)-/, "$1 ") : wide,
    ];
    return new Fact("identifier", id, () => this.random.pick(spellings));
  }

  private day(type: "date" | "derived", ms: number, operands: Fact[] = []): Fact {
    const date = new Date(ms);
    const styles = [
      { dateStyle: "long" },
      { dateStyle: "medium" },
      { month: "long", day: "numeric" },
      { year: "numeric", month: "2-digit", day: "2-digit" },
    ] as const;
    const respell = (): string =>
      date.toLocaleDateString(this.language.locale, { timeZone: "UTC", ...this.random.pick(styles) });
    return new Fact(type, date.toISOString().slice(0, 10), respell, operands);
  }

  private fresh(make: () => string): string {
    let value = make();
    while (this.taken.has(value)) value = make();
    this.taken.add(value);
    return value;
  }
}
