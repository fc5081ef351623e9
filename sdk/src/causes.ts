import { types } from "node:util";
import type { EdgeKind, Relation } from "@headwater/model";
import { ATTR } from "@headwater/model/attributes";
import type { Link, SpanContext } from "@opentelemetry/api";
import { warnOnce } from "./guard.ts";
import { fromToken } from "./token.ts";

/** All that is kept of a finished step. */
export interface Origin {
  span: SpanContext;
  runId: string | undefined;
  /** The run's latest, shared by its steps. */
  versions: { intent: number; plan: number };
}

/** Weak, and beside the values: the agent's objects are neither marked nor kept alive. */
const origins = new WeakMap<object, Origin>();

export function remember(value: unknown, origin: Origin): void {
  if (Object(value) === value) origins.set(value as object, origin);
}

export function originOf(value: unknown): Origin | undefined {
  return origins.get(value as object);
}

/** The step that the agent named, in any of the ways that it can. */
export function resolve(cause: unknown): Origin | undefined {
  return originOf(cause) ?? fromToken(cause);
}

export function link({ span }: Origin, kind: EdgeKind, relation?: Relation): Link {
  return { context: span, attributes: { [ATTR.edgeKind]: kind, [ATTR.edgeRelation]: relation } };
}

export function linksTo(causes: unknown, kind: EdgeKind = "declared", relation?: Relation): Link[] {
  if (causes === undefined) return [];
  // A step may have returned a list, and then the list itself is the cause.
  const list = Array.isArray(causes) && !originOf(causes) ? causes : [causes];
  return list.flatMap((cause) => {
    const origin = resolve(cause);
    if (origin) return [link(origin, kind, relation)];
    warnOnce("cause", "left out a dependency that is not a step, a token or the very object that a step returned");
    return [];
  });
}

const MAX_FIELDS_SEARCHED = 1000;

/** Links to the steps of this run that returned one of the arguments, or a field of one. */
export function linksFromArguments(args: unknown[], runId: string | undefined): Link[] {
  return args
    .flatMap((argument) => (originOf(argument) ? [argument] : fieldsOf(argument)))
    .flatMap((value) => {
      const origin = originOf(value);
      return origin && origin.runId === runId ? [link(origin, "declared")] : [];
    });
}

function fieldsOf(value: unknown): unknown[] {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || types.isProxy(value)) return [];
  if (Array.isArray(value)) return value.slice(0, MAX_FIELDS_SEARCHED);
  const keys = Object.keys(value).slice(0, MAX_FIELDS_SEARCHED);
  return keys.map((key) => Object.getOwnPropertyDescriptor(value, key)?.value);
}
