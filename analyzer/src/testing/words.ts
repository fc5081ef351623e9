// Declared steps for `declared()`, as the SDKs send them.
import { detailAttribute } from "@headwater/model";
import { nanos, tool } from "./spans.ts";

export const iso = (ms) => new Date(Number(BigInt(nanos(ms)) / 1_000_000n)).toISOString();

export function details(groups) {
  return Object.fromEntries(
    Object.entries(groups).flatMap(([group, fields]) =>
      Object.entries(fields).map(([field, value]) => [
        detailAttribute(group, field),
        typeof value === "object" ? JSON.stringify(value) : value,
      ]),
    ),
  );
}

export const word = (kind, fields = {}, options = {}, attributes = {}) => [
  { "headwater.kind": kind, ...details({ [kind]: fields }), ...attributes },
  options,
];

export const intent = (contract, fields = {}) => word("intent", { contract, ...fields });

export const effect = (name, input = {}, fields = {}, options = {}) =>
  tool(name, input, "ok", options, details({ effect: { reversibility: "compensatable", ...fields } }));

export const resources = (key, ...list) => ({ [`headwater.${key}`]: JSON.stringify(list.map((id) => ({ id }))) });
