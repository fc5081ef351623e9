import { types } from "node:util";

const MAX_CHARACTERS = 4 * 2 ** 20;
const MAX_DEPTH = 64;
/** What a value counts for besides its text, so that many tiny ones are bounded too. */
const VALUE_COST = 8;

/** Stands for what was dropped before the value came here. */
export const LEFT_OUT = Symbol("left out");

export interface Content {
  /** A string as it is; anything else as JSON. */
  text: string | undefined;
  /** A limit left part of it out. */
  cut: boolean;
}

/** Any value as text of bounded length, in bounded time. What JSON cannot hold becomes a note in brackets. */
export function toContent(value: unknown): Content {
  const copier = new Copier();
  const copy = copier.read(() => value);
  return { text: typeof copy === "string" ? copy : JSON.stringify(copy), cut: copier.cut };
}

class Copier {
  cut = false;
  private room = MAX_CHARACTERS;
  private readonly ancestors: object[] = [];

  /** Getters, proxies and `toJSON` can all throw. */
  read(get: () => unknown): unknown {
    this.room -= VALUE_COST;
    try {
      return this.copy(get());
    } catch {
      return "[unreadable]";
    }
  }

  private copy(value: unknown): unknown {
    if (typeof value === "string") return this.text(value);
    if (value === LEFT_OUT) return this.leaveOut();
    if (typeof value === "bigint") return this.text(`${value}`);
    if (typeof value === "number") return Number.isFinite(value) ? value : `${value}`;
    if (typeof value === "function" || typeof value === "symbol") return undefined;
    if (typeof value !== "object" || value === null) return value;
    if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) return `[${value.byteLength} bytes]`;
    if (this.ancestors.includes(value)) return "[circular]";
    if (this.ancestors.length >= MAX_DEPTH) return this.leaveOut();
    this.ancestors.push(value);
    try {
      return this.object(value);
    } finally {
      this.ancestors.pop();
    }
  }

  private object(value: object): unknown {
    if ("toJSON" in value && typeof value.toJSON === "function") {
      const json = value.toJSON();
      if (json !== value) return this.copy(json);
    }
    if (Array.isArray(value) || types.isSet(value) || types.isMap(value)) return this.list(value);
    if (types.isBoxedPrimitive(value)) return this.copy(value.valueOf());
    if (types.isNativeError(value)) return this.fields(value, ["name", "message", ...Object.keys(value)]);
    if (isDeferred(value)) return "[not yet available]";
    return this.fields(value, Object.keys(value));
  }

  private list(items: Iterable<unknown>): unknown[] {
    const copy: unknown[] = [];
    for (const item of items) {
      if (this.room <= 0) return [...copy, this.leaveOut()];
      copy.push(this.read(() => item));
    }
    return copy;
  }

  private fields(value: object, keys: string[]): object {
    // With no prototype, `__proto__` is a key like any other.
    const copy: Record<string, unknown> = Object.create(null);
    for (const key of keys) {
      if (this.room <= 0) return Object.assign(copy, { "…": this.leaveOut() });
      copy[this.text(key)] = this.read(() => Reflect.get(value, key));
    }
    return copy;
  }

  private text(text: string): string {
    const room = Math.max(this.room, 0);
    this.room -= text.length;
    // A slice would keep the whole of the original in memory.
    return text.length <= room ? text : structuredClone(text.slice(0, room)) + this.leaveOut();
  }

  private leaveOut(): string {
    this.cut = true;
    return "[cut]";
  }
}

/** A promise, lazy query, stream or generator. To look inside would start it or use it up. */
export function isDeferred(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (
    ("then" in value && typeof value.then === "function") ||
    Symbol.asyncIterator in value ||
    types.isGeneratorObject(value)
  );
}
