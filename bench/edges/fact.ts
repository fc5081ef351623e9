import type { Json } from "@headwater/model";

export type ValueType = "identifier" | "small id" | "number" | "date" | "path" | "url" | "name" | "passage" | "derived";

/** A value with an identity. Two facts that happen to be spelled alike are still two facts. */
export class Fact {
  /** The key of the step that brought it into the run, and of the latest step that read it again. */
  origin?: string;
  readAgain?: string;
  /** No person or tool gave it: a model said it first. */
  madeUp = false;

  constructor(
    readonly type: ValueType,
    /** As a program writes it. */
    readonly value: string | number,
    /** As it may be written in a sentence. */
    readonly respell: () => string = () => String(value),
    readonly operands: Fact[] = [],
  ) {}
}

/** Text that knows which facts went into it. */
export class Text {
  constructor(
    readonly text: string,
    readonly facts: Fact[],
  ) {}
}

export type Content = Fact | Text | string | number | boolean | null | Content[] | { [key: string]: Content };

/** A template for commands and other text that programs read. */
export function text(strings: TemplateStringsArray, ...parts: (Fact | Text | string | number)[]): Text {
  const facts: Fact[] = [];
  return new Text(String.raw({ raw: strings }, ...parts.map((part) => render(part, facts))), facts);
}

export function lines(parts: (Fact | Text | string)[]): Text {
  const facts: Fact[] = [];
  return new Text(parts.map((part) => render(part, facts)).join("\n"), facts);
}

/** The plain JSON of `content`. The facts in it are added to `facts`. */
export function render(content: Content, facts: Fact[]): Json {
  if (content instanceof Fact) {
    facts.push(content);
    return content.value;
  }
  if (content instanceof Text) {
    facts.push(...content.facts);
    return content.text;
  }
  if (content === null || typeof content !== "object") return content;
  if (Array.isArray(content)) return content.map((item) => render(item, facts));
  return Object.fromEntries(Object.entries(content).map(([key, item]) => [key, render(item, facts)]));
}
