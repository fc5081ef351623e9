// A shape as lines of `path: type`, one for each type or value that the path can hold, so that growth only adds lines.
import { z } from "zod";

/** One line for all, so that a new demand on callers shows as a change, and not as an addition. */
export const requires = (path: string, names: string[]): string =>
  `${path} requires ${[...names].sort().join(", ") || "nothing"}`;

/** `isInput` says that users write it. Otherwise they read it, and `?` marks what may be absent. */
export function schemaFacts(path: string, schema, isInput: boolean): string[] {
  const inner = (step: string, part): string[] => schemaFacts(path + step, part, isInput);
  const fallback = "default" in schema ? [`${path} defaults to ${JSON.stringify(schema.default)}`] : [];
  const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (schema.$ref) throw new Error(`${path} is a reference, which this does not follow.`);
  if (choices) return [...fallback, ...choices.flatMap((choice) => inner("", choice))];
  if (values) return [...fallback, ...values.map((value) => `${path}: ${JSON.stringify(value)}`)];
  if (schema.prefixItems) return schema.prefixItems.flatMap((item, at) => inner(`[${at}]`, item));
  if (schema.items) return inner("[]", schema.items);
  if (schema.type !== "object") return [...fallback, ...[schema.type ?? "any"].flat().map((one) => `${path}: ${one}`)];

  const { properties = {}, required = [], additionalProperties: rest } = schema;
  // A record with known keys lists them only under `required`.
  const fields = { ...Object.fromEntries(required.map((name) => [name, rest])), ...properties };
  const isMap = typeof rest === "object" && Object.keys(fields).length === 0;
  if (isMap) return inner(".*", rest);
  return [
    ...(isInput ? [requires(path, required)] : []),
    ...Object.entries(fields).flatMap(([name, field]) =>
      inner(`.${name}${isInput || required.includes(name) ? "" : "?"}`, field),
    ),
  ];
}

export const zodFacts = (path: string, schema: z.ZodType): string[] =>
  schemaFacts(path, z.toJSONSchema(schema, { io: "input" }), true);

/** The shape of an example. */
export function valueFacts(path: string, value: unknown): string[] {
  const isLeaf = typeof value !== "object" || Array.isArray(value) || Object.keys(value).length === 0;
  if (isLeaf) return [`${path}: ${Array.isArray(value) ? "array" : typeof value}`];
  return Object.entries(value).flatMap(([name, field]) => valueFacts(`${path}.${name}`, field));
}

/** Writes each shape once, under its name. `shapes` gives one path at which each stands, the inner shapes first. */
export function folded(facts: string[], shapes: Record<string, string>): string[] {
  const lines = new Set(facts);
  for (const [name, example] of Object.entries(shapes)) {
    const endings = [...lines]
      .filter((line) => line.startsWith(`${example}.`))
      .map((line) => line.slice(example.length));
    if (endings.length === 0) throw new Error(`Nothing stands at ${example} any more.`);
    const places = [...lines]
      .filter((line) => line.endsWith(endings[0]))
      .map((line) => line.slice(0, -endings[0].length));
    for (const place of places.filter((path) => path !== name && endings.every((end) => lines.has(path + end)))) {
      for (const ending of endings) lines.delete(place + ending);
      lines.add(`${place}: ${name}`);
    }
    for (const ending of endings) lines.add(name + ending);
  }
  return [...lines];
}
