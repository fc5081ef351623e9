import { types } from "node:util";
import { setKey } from "@headwater/model";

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
  if (typeof value === "string" && value.length < MAX_CHARACTERS - VALUE_COST) return { text: value, cut: false };
  const copier = new Copier();
  const copy = copier.read([value], 0);
  return { text: typeof copy === "string" ? copy : JSON.stringify(copy), cut: copier.cut };
}

class Copier {
  cut = false;
  private room = MAX_CHARACTERS;
  private readonly ancestors: object[] = [];

  /** Getters, proxies and `toJSON` can all throw. */
  read(holder: object, key: string | number): unknown {
    this.room -= VALUE_COST;
    try {
      return this.copy((holder as Record<string, unknown>)[key]);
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
    const plain = isPlain(value);
    if (!plain && (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value))) return `[${value.byteLength} bytes]`;
    if (this.ancestors.includes(value)) return "[circular]";
    if (this.ancestors.length >= MAX_DEPTH) return this.leaveOut();
    this.ancestors.push(value);
    try {
      return this.object(value, plain);
    } finally {
      this.ancestors.pop();
    }
  }

  private object(value: object, plain: boolean): unknown {
    if ("toJSON" in value && typeof value.toJSON === "function") {
      const json = value.toJSON();
      if (json !== value) return this.copy(json);
    }
    if (Array.isArray(value)) return this.list(value);
    if (!plain) {
      if (types.isSet(value) || types.isMap(value)) return this.list(value);
      if (types.isBoxedPrimitive(value)) return this.copy(value.valueOf());
      if (types.isNativeError(value)) return this.fields(value, ["name", "message", ...Object.keys(value)]);
    }
    if (plain ? isThenableOrStream(value) : isDeferred(value)) return "[not yet available]";
    return this.fields(value, Object.keys(value));
  }

  private list(items: Iterable<unknown>): unknown[] {
    const copy: unknown[] = [];
    for (const item of items) {
      if (this.room <= 0) return [...copy, this.leaveOut()];
      copy.push(this.read([item], 0));
    }
    return copy;
  }

  private fields(value: object, keys: string[]): object {
    const copy: Record<string, unknown> = {};
    for (const key of keys) {
      if (this.room <= 0) return Object.assign(copy, { "…": this.leaveOut() });
      setKey(copy, this.text(key), this.read(value, key));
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
  return isThenableOrStream(value) || (!isPlain(value) && types.isGeneratorObject(value));
}

function isThenableOrStream(value: object): boolean {
  return ("then" in value && typeof value.then === "function") || Symbol.asyncIterator in value;
}

/** Each of Node's type checks is a call out of JavaScript. Most values need none. */
function isPlain(value: object): boolean {
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}
