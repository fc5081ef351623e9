import type { z } from "zod";
import { InputError } from "./errors.ts";

/** The value as its schema reads it, or an error that names each fault. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(
    ({ path, message }) => (path.length > 0 ? `${path.join(".")}: ` : "") + message,
  );
  throw new InputError(`Bad ${what}. ${faults.join(". ")}.`);
}
