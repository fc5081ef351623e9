// Values written into a statement, for where they cannot travel beside it.
import type { Params } from "./engine.ts";

type Value = Params[string];

/** Replaces each `{name:Type}` whose value is `wanted`. Gives the values that are still to be bound. */
export function withLiterals(
  template: string,
  params: Params,
  wanted: (value: Value) => boolean = () => true,
): { sql: string; params: Params } {
  const left: Params = {};
  const sql = template.replace(/\{(\w+):([\w()]+)\}/g, (placeholder, name, type) => {
    const value = params[name];
    if (value === undefined) return placeholder;
    if (wanted(value))
      return `CAST(${Array.isArray(value) ? `[${value.map(literal)}]` : literal(`${value}`)} AS ${type})`;
    left[name] = value;
    return placeholder;
  });
  return { sql, params: left };
}

/** A NUL would end the statement on its way to the embedded engine. */
export const literal = (text: string): string => `'${text.replace(/[\\']/g, "\\$&").replaceAll("\0", "\\0")}'`;
