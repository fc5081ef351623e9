// The values of a call, or of a request for approval, under names by which the two can be compared.
import { ATTR, groupBy } from "@headwater/model";
import { wordSet } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { type Leaf, nameWords, type Path, pointer, visitPayload } from "../../read/payloads.ts";
import { lostContent } from "../values/capture.ts";
import { sightOf } from "./sight.ts";

export interface Field extends Leaf {
  /** Its key, however that is spelled. */
  name: string;
  /** The names above it, and the one object in which it stands. */
  within: string;
  record: string;
  /** Where the arguments are a list: which of them holds it. */
  place?: number;
  isWrapped: boolean;
}

export interface Fields {
  tool: string;
  byName: Map<string, Field[]>;
  /** Every name, even of a list with nothing in it. */
  names: Set<string>;
  /** What may make equal values look unequal, or hide them. */
  flaw?: "uncaptured" | "hashed" | "cut";
}

/** These hold a call's arguments, and say nothing of what those mean. */
const WRAPPERS = wordSet("args arguments input params parameters kwargs");
/** In these lists, an item takes its meaning from its place. */
const ORDERED = wordSet("argv command cmd route path range coordinates");

const nameOf = (key: string): string => nameWords(key).join("") || key;
const isWrapper = (name: Path[number]): boolean => WRAPPERS.has(`${name}`);

export function fieldsOf(event: Event): Fields {
  const fields: Field[] = [];
  const names = new Set<string>();
  if (event.input !== undefined) {
    visitPayload(
      event.input,
      (value, path, key) => {
        const above = path.slice(0, Math.max(0, path.lastIndexOf(key)));
        const [first, last] = [path.find((name) => !isWrapper(name)), path.at(-1)];
        const own = isWrapper(key) && typeof last === "number" ? "" : nameOf(key);
        fields.push({
          path: pointer(path),
          key,
          value,
          name: ORDERED.has(own) && typeof last === "number" ? `${own}/${last}` : own,
          within: above.map((name) => (typeof name === "number" || isWrapper(name) ? "" : `/${nameOf(name)}`)).join(""),
          record: pointer(above),
          place: typeof first === "number" ? first : undefined,
          isWrapped: isWrapper(path[0]),
        });
      },
      (key) => names.add(nameOf(key)),
    );
  }
  return { tool: event.name, byName: groupBy(fields, ({ name }) => name), names, flaw: flawOf(event) };
}

function flawOf(event: Event): Fields["flaw"] {
  const sight = sightOf(event, event.span.attributes[ATTR.erased] === undefined ? undefined : "content");
  if (sight === "hashed") return "hashed";
  if (sight !== "whole") return "uncaptured";
  return lostContent(event) ? "cut" : undefined;
}

export const allOf = ({ byName }: Fields): Field[] => [...byName.values()].flat();

export const isListed = ({ path }: Field): boolean => /\/\d+(?:\/|$)/.test(path);

/** Of a field that is listed: the path of its item. */
export const itemOf = ({ path, record }: Field): string => (/\/\d+$/.test(path) ? path : record);
