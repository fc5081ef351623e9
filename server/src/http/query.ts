import { InputError } from "@headwater/model";
import { z } from "zod";

/** A query string holds only text, so each value is read as the type that its field asks for. Empty means absent. */
export function parseQuery<Schema extends z.ZodObject>(schema: Schema, query: object): z.infer<Schema> {
  const fields = Object.keys(schema.shape);
  const given = Object.entries(query).filter(([, value]) => value !== "");
  for (const [name, value] of given) {
    if (!fields.includes(name)) {
      const known = fields.length > 0 ? `This route takes ${fields.join(", ")}.` : "This route takes none.";
      throw new InputError(`Unknown query parameter "${name}". ${known}`);
    }
    if (Array.isArray(value) && !takesList(schema.shape[name]))
      throw new InputError(`The query parameter "${name}" is given more than once.`);
  }
  const result = schema.safeParse(
    Object.fromEntries(given.map(([name, text]) => [name, read(text, schema.shape[name])])),
  );
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => `Bad query parameter "${issue.path.join(".")}". ${issue.message}.`);
  throw new InputError(faults.join(" "));
}

function read(text: string, field: z.ZodType): unknown {
  const type = field instanceof z.ZodOptional ? field.unwrap() : field;
  if (type instanceof z.ZodNumber && /^-?(?:\d+|\d*\.\d+)(e-?\d+)?$/.test(text)) return Number(text);
  if (type instanceof z.ZodBoolean && (text === "true" || text === "false")) return text === "true";
  return text;
}

function takesList(field: z.ZodType): boolean {
  return field.safeParse([]).success;
}
