import { doubtMark, type RunEdge } from "@headwater/model";

type Value = string | number | boolean | { $: string; type: string };
export type Attributes = Record<string, Value | Value[] | undefined>;

type Element = "entity" | "activity" | "agent";
type Relation =
  "used" | "wasGeneratedBy" | "wasInformedBy" | "wasAssociatedWith" | "actedOnBehalfOf" | "specializationOf";

/** A PROV-JSON document in the making. Ids under `run:` belong to one run, and `hw:` names Headwater's own terms. */
export class ProvDocument {
  readonly #sections: Partial<Record<Element | Relation, Record<string, Attributes>>> = {};
  #relations = 0;

  constructor(private readonly runId: string) {}

  /** Gives the id. The first description of it stands. */
  declare(element: Element, id: string, attributes: Attributes): string {
    this.#section(element)[id] ??= attributes;
    return id;
  }

  has(element: Element, id: string): boolean {
    return id in this.#section(element);
  }

  relate(relation: Relation, attributes: Attributes): void {
    this.#section(relation)[`_:r${++this.#relations}`] = attributes;
  }

  text(): string {
    const prefix = { hw: "urn:headwater:prov:", run: `urn:headwater:run:${escaped(this.runId)}:` };
    // Most readers cannot write a lone surrogate out again.
    const wellFormed = (_key: string, value: unknown): unknown =>
      typeof value === "string" ? value.toWellFormed() : value;
    return `${JSON.stringify({ prefix, ...this.#sections }, wellFormed)}\n`;
  }

  #section(name: Element | Relation): Record<string, Attributes> {
    this.#sections[name] ??= {};
    return this.#sections[name];
  }
}

/** A name that is valid in PROV-N, XML and Turtle alike, and that differs whenever the parts do. */
export function idOf(sort: string, ...parts: string[]): string {
  return `run:${[sort, ...parts.map(escaped)].join("-")}`;
}

function escaped(text: string): string {
  return text.replace(/[^A-Za-z0-9]/g, (unit) => `_${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A name as a value. Without its type, it would be read as text. */
export function qualified(name: string): Value {
  return { $: name, type: "xsd:QName" };
}

/** How far a relation that comes from an edge can be trusted. */
export function marksOf({ kind, basis, confidence, relation, evidence }: RunEdge): Attributes {
  return {
    "hw:kind": kind,
    "hw:inferred": basis === "inferred",
    "hw:basis": basis,
    "hw:confidence": confidence,
    "hw:relation": relation,
    "hw:evidence": unlessEmpty([...new Set(evidence?.map((item) => item.value + doubtMark(item)))]),
  };
}

/** PROV-JSON allows no empty list. */
export function unlessEmpty<Item>(items: Item[] | undefined): Item[] | undefined {
  return items?.length ? items : undefined;
}
