// What of a span is structure. The store keeps just this through an erasure, and an SDK with capture off sends it.

import { isObject, type Json, type JsonObject, unwrapJson } from "../plumbing/json.ts";
import { ATTR, detailAttribute } from "./attributes.ts";
import { STRUCTURE } from "./structure-keys.ts";

const { formsByKind, kindKeys, patterns } = STRUCTURE;
const forms = new Map(Object.entries(STRUCTURE.forms));
for (const key of STRUCTURE.runKeys) forms.set(key, patterns.id);
const standIns = new Map(Object.entries(STRUCTURE.standIns));
const CONTRACT = detailAttribute("intent", "contract");
const SCOPES = detailAttribute("lease", "scopes");
/** No structure is longer, so no pattern need meet a longer text. */
const LONGEST = 16_384;

/**
 * The attributes that are structure, and stand-ins for a few that are not. A value that stays is the very same one.
 * `naming` are the keys that can name a run from where these attributes stand, best first.
 */
export function structureOfAttributes(attributes: JsonObject, naming = STRUCTURE.runKeys): JsonObject {
  const runKey = naming.find((key) => namesRun(attributes[key]));
  const kind = attributes[ATTR.kind];
  const ofKind = typeof kind === "string" && Object.hasOwn(formsByKind, kind) ? formsByKind[kind] : undefined;
  const structure: JsonObject = {};
  for (const key in attributes) {
    const value = attributes[key];
    const form = forms.get(key);
    if (key === runKey || (form && hasForm(ofKind?.[key] ?? form, value))) structure[key] = value;
    else if (value) {
      const standIn = key === CONTRACT ? authorityOf(value) : standIns.get(key);
      if (standIn) structure[key] = standIn;
    }
  }
  return structure;
}

export function namesRun(value: Json | undefined): boolean {
  return typeof value === "number" || (typeof value === "string" && value !== "");
}

export function hasForm(form: RegExp, value: Json | undefined): boolean {
  if (value === null || value === undefined) return false;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length <= LONGEST && form.test(text);
}

/** Half a rule would match what the whole does not, so of a contract only the scopes stay. */
function authorityOf(contract: Json): string | undefined {
  const opened = unwrapJson(contract);
  const authority = isObject(opened) ? opened.authority : undefined;
  return hasForm(STRUCTURE.forms[SCOPES], authority) ? JSON.stringify({ authority }) : undefined;
}

/** A span's name may be a query, an address or a person's message. `structure` is that of its attributes. */
export function structureOfName(name: string, structure: JsonObject): string {
  const kind = structure[ATTR.kind] as string | undefined;
  if (name === "" || hasForm(nameForm(kind, structure), name) || hasForm(patterns.conventionalName, name)) return name;
  const [first] = name.split(" ", 1);
  if (!patterns.operation.test(first)) return kind ?? "span";
  return Object.values(structure).includes(name.slice(first.length + 1)) ? name : first;
}

function nameForm(kind: string | undefined, structure: JsonObject): RegExp {
  if (kind) return formsByKind[kind]?.[ATTR.name] ?? patterns.name;
  const isNamed = kindKeys.some((key) => key in structure && patterns.namedKind.test(`${structure[key]}`));
  return isNamed ? patterns.name : patterns.codeName;
}

export function structureOfEventName(name: string): string {
  return name === "" || hasForm(patterns.codeName, name) ? name : "event";
}

/** A span that was only paused must not come to look failed. */
export function structureOfError(message: string): string {
  return patterns.pause.exec(message)?.[1] ?? "";
}

export function structureOfScope(name: string, version: string): { name: string; version: string } {
  return {
    name: hasForm(patterns.scopeName, name) ? name : "",
    version: patterns.version.test(version) ? version : "",
  };
}
