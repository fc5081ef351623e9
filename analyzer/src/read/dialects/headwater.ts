import {
  ATTR,
  DETAIL_GROUPS,
  DeclaredKind,
  type Details,
  detailAttribute,
  EventStatus,
  GEN_AI,
  type Json,
  Resource,
  Role,
  unwrapJson,
} from "@headwater/model";
import { z } from "zod";
import type { Dialect } from "./dialect.ts";
import { amount, hasKeyUnder, payload, text } from "./fields.ts";

const DETAIL_FIELDS = new Map(
  Object.entries(DETAIL_GROUPS).flatMap(([group, { shape }]) =>
    Object.entries(shape).map(([field, schema]) => [detailAttribute(group, field), { group, field, schema }] as const),
  ),
) as Map<string, { group: string; field: string; schema: z.ZodType }>;

const Resources = z.array(Resource);
const Tags = z.array(z.string());

/** Our own attributes. They may sit on a span of any other dialect. */
export const headwater: Dialect = ({ attributes }) => {
  if (!hasKeyUnder(attributes, "headwater.")) return undefined;
  const keys = Object.keys(attributes).filter((key) => DETAIL_FIELDS.has(key));

  const invalid: string[] = [];
  const read = <T>(key: string, schema: z.ZodType<T>): T | undefined => {
    const value: Json | undefined = attributes[key];
    if (value === undefined) return undefined;
    const plain = schema.safeParse(value);
    const parsed = plain.success ? plain : schema.safeParse(unwrapJson(value));
    if (!parsed.success) invalid.push(key);
    return parsed.data;
  };

  let details: Record<string, Record<string, unknown>> | undefined;
  for (const key of keys.sort()) {
    const detail = DETAIL_FIELDS.get(key);
    const value = detail && read(key, detail.schema);
    if (!detail || value === undefined) continue;
    details ??= {};
    details[detail.group] ??= {};
    details[detail.group][detail.field] = value;
  }

  const kind = read(ATTR.kind, DeclaredKind);
  const cost = amount(attributes[ATTR.cost]);
  return {
    kind,
    name: text(attributes[ATTR.name]),
    status: read(ATTR.status, EventStatus),
    role: kind === "input" ? (read(ATTR.role, Role) ?? "person") : undefined,
    actor: text(attributes[ATTR.actor]),
    task: text(attributes[ATTR.task]),
    goal: text(attributes[ATTR.goal]),
    tags: read(ATTR.tags, Tags),
    input: payload(attributes[ATTR.input]),
    output: payload(attributes[ATTR.output]),
    reads: read(ATTR.reads, Resources),
    writes: read(ATTR.writes, Resources),
    toolDefinitions: attributes[GEN_AI.toolDefinitions],
    usage: cost === undefined ? undefined : { costUsd: cost },
    details: details as Details | undefined,
    invalid,
  };
};
