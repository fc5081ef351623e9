import { types } from "node:util";
import type { Json, JsonObject } from "@headwater/model";
import {
  setKey,
  structureOfAttributes,
  structureOfError,
  structureOfEventName,
  structureOfName,
  structureOfScope,
  unwrapJson,
} from "@headwater/model";
import { ATTR, detailAttribute, GEN_AI } from "@headwater/model/attributes";
import type { Attributes, AttributeValue, SpanContext } from "@opentelemetry/api";
import type { HeadwaterOptions } from "../api.ts";
import { toContent } from "../content.ts";
import { copyOf, type EndedSpan } from "../delivery/ended-span.ts";
import { warnOnce } from "../guard.ts";
import { conceal } from "./conceal.ts";
import { Hasher } from "./hasher.ts";
import { ERROR, shapeOf } from "./shapes.ts";

type Options = Pick<HeadwaterOptions, "capture" | "hashKey" | "redact">;
type Mode = NonNullable<Options["capture"]>;
type Where = Parameters<NonNullable<Options["redact"]>>[1];
type Step = Omit<Where, "field"> & { lostPayload?: boolean };

const MEMORY_KEY = detailAttribute("memory", "key");
/** Stands for the name of a span or of a span event. */
const NAME = "name";

/** Decides what of a span may leave the process, beyond its structure. Every span passes through it once. */
export class Capture {
  private readonly mode: Mode;
  private readonly hasher: Hasher;
  private readonly hook: Options["redact"];
  private redacting = false;
  /** Spans share these, and are encoded faster for it. */
  private readonly resources = new WeakMap<Attributes, EndedSpan["resource"]>();
  private readonly scopes = new WeakMap<object, EndedSpan["instrumentationScope"]>();

  constructor({ capture, hashKey, redact }: Options) {
    this.mode = modeOf(capture || process.env.HEADWATER_CAPTURE || "full");
    this.hasher = new Hasher(hashKey || process.env.HEADWATER_HASH_KEY);
    this.hook = redact ?? undefined;
  }

  /** Gives a copy, as the application's exporters may hold the same span. */
  apply(span: EndedSpan): EndedSpan {
    if (this.mode === "full" && this.hook === undefined) return span;
    const { attributes, status } = span;
    const step: Step = { kind: `${attributes[ATTR.kind] ?? "other"}`, name: `${attributes[ATTR.name] ?? span.name}` };
    const copy = copyOf(span);
    const context = withoutState(span.spanContext());
    copy.spanContext = () => context;
    copy.attributes = this.passAll(attributes, step);
    // A memory is named after its key.
    if (MEMORY_KEY in attributes && ATTR.name in attributes) copy.attributes[ATTR.name] = copy.attributes[MEMORY_KEY];
    copy.name = this.nameOf(span, copy.attributes, step);
    copy.events = span.events.map((event) => ({
      ...event,
      name: this.passName(event.name, structureOfEventName(event.name), step),
      attributes: this.passAll(event.attributes, step, []),
    }));
    copy.links = span.links.map((link) => ({
      ...link,
      context: withoutState(link.context),
      attributes: this.passAll(link.attributes, step, []),
    }));
    copy.status = { ...status, message: status.message && this.passError(status.message, step) };
    copy.resource = this.resourceOf(span);
    copy.instrumentationScope = this.scopeOf(span);
    const mode = step.lostPayload ? "none" : this.mode;
    if (mode !== "full") copy.attributes[ATTR.capture] = mode;
    return copy;
  }

  private passAll(attributes: Attributes | undefined, step: Step, naming?: string[]): Attributes {
    const structure = structureOfAttributes((attributes ?? {}) as JsonObject, naming);
    const passed: Attributes = {};
    for (const key in attributes) {
      const value = attributes[key] as Json | undefined;
      const isSettled = value === undefined || value === structure[key] || key === ATTR.cut;
      const kept = (isSettled ? undefined : this.pass(key, value, step)) ?? structure[key];
      if (kept !== undefined) setKey(passed, key, kept as AttributeValue);
    }
    return passed;
  }

  private pass(field: string, value: Json, step: Step): Json | undefined {
    const shape = shapeOf(field, step.kind);
    const redacted = this.redact(value, { kind: step.kind, name: step.name, field });
    if (redacted === undefined && (shape === "data" || shape === "messages")) step.lostPayload = true;
    if (redacted === undefined || this.mode === "full") return redacted;
    return shape && conceal(field, redacted, shape, this.mode, this.hasher);
  }

  private passName(name: string, structure: string, step: Step): string {
    return name === structure ? name : `${this.pass(NAME, name, step) ?? structure}`;
  }

  private passError(message: string, step: Step): string {
    const [passed, pause] = [this.pass(ERROR, message, step), structureOfError(message)];
    return `${(this.mode === "full" ? passed : pause || passed) ?? pause}`;
  }

  private nameOf({ name, attributes }: EndedSpan, passed: Attributes, step: Step): string {
    const operation = attributes[GEN_AI.operation] ?? step.kind;
    // The name of a span of ours repeats its step's.
    if (attributes[ATTR.stream] !== undefined && name === `${operation} ${attributes[ATTR.name]}`)
      return `${passed[GEN_AI.operation] ?? passed[ATTR.kind] ?? "span"} ${passed[ATTR.name] ?? ""}`.trimEnd();
    return this.passName(name, structureOfName(name, structureOfAttributes(attributes as JsonObject)), step);
  }

  private resourceOf({ resource: { attributes } }: EndedSpan): EndedSpan["resource"] {
    const resource = this.resources.get(attributes) ?? {
      attributes: this.passAll(attributes, { kind: "resource", name: "" }, [ATTR.runId]),
    };
    this.resources.set(attributes, resource);
    return resource;
  }

  private scopeOf({ instrumentationScope: given }: EndedSpan): EndedSpan["instrumentationScope"] {
    const scope = this.scopes.get(given) ?? structureOfScope(given.name, given.version ?? "");
    this.scopes.set(given, scope);
    return scope;
  }

  private redact(value: Json, where: Where): Json | undefined {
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

/** Headwater reads no trace state, and a vendor may keep a user's id there. */
function withoutState(context: SpanContext): SpanContext {
  return context.traceState ? { ...context, traceState: undefined } : context;
}
