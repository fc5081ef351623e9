import { randomUUID } from "node:crypto";
import { types } from "node:util";
import type { Json } from "@headwater/model";
import { unwrapJson } from "@headwater/model";
import { ATTR, detailAttribute } from "@headwater/model/attributes";
import type { Attributes, AttributeValue } from "@opentelemetry/api";
import type { HeadwaterOptions } from "../api.ts";
import { toContent } from "../content.ts";
import { copyOf, type EndedSpan } from "../delivery/ended-span.ts";
import { warnOnce } from "../guard.ts";
import { conceal } from "./conceal.ts";
import { Hasher } from "./hasher.ts";
import { ERROR, shapeOf } from "./shapes.ts";

type Options = Pick<HeadwaterOptions, "capture" | "hashKey" | "redact">;
type Mode = NonNullable<Options["capture"]>;

const MEMORY_KEY = detailAttribute("memory", "key");

/** Decides what of a span's content may leave the process. Every span passes through it once, when it has ended. */
export class Capture {
  private readonly mode: Mode;
  private readonly hasher: Hasher | undefined;
  private readonly hook: Options["redact"];
  private redacting = false;

  constructor({ capture, hashKey, redact }: Options) {
    this.mode = modeOf(capture || process.env.HEADWATER_CAPTURE || "full");
    if (this.mode === "hashed") this.hasher = new Hasher(`${hashKey || process.env.HEADWATER_HASH_KEY || ownKey()}`);
    this.hook = redact ?? undefined;
  }

  /** Gives a copy, as the application's exporters may hold the same span. */
  apply(span: EndedSpan): EndedSpan {
    if (this.mode === "full" && this.hook === undefined) return span;
    const kind = `${span.attributes[ATTR.kind] ?? "other"}`;
    const name = `${span.attributes[ATTR.name] ?? span.name}`;
    let mode = this.mode;

    const pass = (field: string, value: AttributeValue | undefined): AttributeValue | undefined => {
      const shape = shapeOf(field);
      if (!shape || value === undefined) return value;
      const redacted = this.redact(value as Json, { kind, name, field });
      if (redacted === undefined && shape !== "detail") mode = "none";
      if (redacted === undefined || this.mode === "full") return redacted as AttributeValue | undefined;
      return conceal(field, redacted, shape, this.hasher) as AttributeValue | undefined;
    };
    const passAll = (attributes: Attributes = {}): Attributes => {
      const passed: Attributes = {};
      for (const key in attributes) passed[key] = pass(key, attributes[key]);
      return passed;
    };

    const copy = copyOf(span);
    copy.attributes = passAll(span.attributes);
    copy.events = span.events.map((event) => ({ ...event, attributes: passAll(event.attributes) }));
    copy.links = span.links.map((link) => ({ ...link, attributes: passAll(link.attributes) }));
    copy.status = { ...span.status, message: pass(ERROR, span.status.message)?.toString() };
    if (mode !== "full") copy.attributes[ATTR.capture] = mode;
    // A memory is named after its key.
    if (MEMORY_KEY in span.attributes && ATTR.name in span.attributes) {
      copy.attributes[ATTR.name] = copy.attributes[MEMORY_KEY] ?? kind;
      copy.name = `${kind} ${copy.attributes[ATTR.name]}`;
    }
    return copy;
  }

  private redact(value: Json, where: Parameters<NonNullable<Options["redact"]>>[1]): Json | undefined {
    const { hook } = this;
    if (hook === undefined) return value;
    // A hook that calls a wrapped function would never end.
    if (this.redacting) return undefined;
    this.redacting = true;
    try {
      const result = hook(typeof value === "object" ? structuredClone(value) : unwrapJson(value), where);
      if (!types.isPromise(result))
        return typeof value !== "string" && isSame(result, value) ? value : toContent(result).text;
      result.catch(() => {});
    } catch {
      // Its error may quote the content, so that stays out of the log too.
    } finally {
      this.redacting = false;
    }
    warnOnce("redact", `the redact hook threw or gave a promise for ${where.field}, so that content was left out`);
    return undefined;
  }
}

function isSame(result: unknown, value: Json): boolean {
  return JSON.stringify(result) === JSON.stringify(value);
}

/** A misspelt mode was meant to hide something. */
function modeOf(asked: string): Mode {
  if (asked === "full" || asked === "hashed" || asked === "none") return asked;
  warnOnce("capture", "capture must be full, hashed or none. No content is captured");
  return "none";
}

function ownKey(): string {
  warnOnce("hash key", "hashed capture has no hashKey or HEADWATER_HASH_KEY, so values match only within this process");
  return randomUUID();
}
