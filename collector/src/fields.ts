// Checks for untrusted structures. A fault gathers its path as it unwinds, so good input pays nothing for it.
import { cutText, InputError, isObject } from "@headwater/model";

export type Fields = Record<string, unknown>;

/** A fault in one field. Its message reads `spans[3].traceId is missing`. */
export class FieldError extends InputError {
  constructor(
    readonly path: string,
    readonly problem: string,
  ) {
    super(`${path || "the top level"} ${problem}`);
  }
}

export function joinPath(outer: string, inner: string): string {
  return outer && inner && !inner.startsWith("[") ? `${outer}.${inner}` : outer + inner;
}

/** The same fault, as seen from further out. Other errors pass unchanged. */
export function under(path: string, error: unknown): unknown {
  return error instanceof FieldError ? new FieldError(joinPath(path, error.path), error.problem) : error;
}

export function within<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw under(path, error);
  }
}

export function expected(path: string, what: string, found: unknown): FieldError {
  const problem = found === undefined ? `is missing: it must be ${what}` : `must be ${what}, not ${describe(found)}`;
  return new FieldError(path, problem);
}

export function object(value: unknown, path = ""): Fields {
  if (isObject(value)) return value;
  throw expected(path, "an object", value);
}

/** An absent list is empty. */
export function list(value: unknown, path: string): unknown[] {
  if (Array.isArray(value)) return value;
  if (value == null) return [];
  throw expected(path, "a list", value);
}

/** Absent text is empty. */
export function text(value: unknown, path: string): string {
  if (typeof value === "string") return value;
  if (value == null) return "";
  throw expected(path, "text", value);
}

export function mapList<T>(value: unknown, path: string, read: (item: unknown, index: number) => T): T[] {
  return list(value, path).map((item, index) => {
    try {
      return read(item, index);
    } catch (error) {
      throw under(`${path}[${index}]`, error);
    }
  });
}

export function quote(value: string): string {
  return JSON.stringify(value.length > 60 ? `${cutText(value, 60)}…` : value);
}

function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (value instanceof Uint8Array) return `${value.length} bytes`;
  if (Array.isArray(value)) return "a list";
  return isObject(value) ? "an object" : String(value);
}
