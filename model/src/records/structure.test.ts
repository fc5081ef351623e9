import { expect, test } from "vitest";
import { DETAIL_GROUPS } from "../run/details.ts";
import { EdgeKind, Relation } from "../run/edge.ts";
import { DeclaredKind, EventStatus, Role } from "../run/event.ts";
import { ATTR, detailAttribute } from "./attributes.ts";
import { structureOfAttributes } from "./structure.ts";

const choicesOf = (schema) => (schema.options ?? []).flatMap((one) => one.options ?? one.value ?? one);

test("every value of our own enumerations is structure", () => {
  const details = Object.entries(DETAIL_GROUPS).flatMap(([group, { shape }]) =>
    Object.entries(shape).map(([field, schema]) => [detailAttribute(group, field), schema.unwrap()]),
  );
  const schemas = [
    [ATTR.kind, DeclaredKind],
    [ATTR.status, EventStatus],
    [ATTR.role, Role],
    [ATTR.edgeKind, EdgeKind],
    [ATTR.edgeRelation, Relation],
    ...details,
  ];
  const all = schemas.flatMap(([key, schema]) => choicesOf(schema).map((value) => ({ [key]: value })));
  expect(all.length).toBeGreaterThan(100);
  expect(all.map((one) => structureOfAttributes(one))).toEqual(all);
});

test.each([
  ["gen_ai.request.model", "claude-3-5-sonnet@20240620"],
  ["gen_ai.request.model", "@cf/meta/llama-3-8b"],
  ["gen_ai.request.model", "arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.amazon.nova-pro-v1:0"],
  ["gen_ai.response.finish_reasons", ["stop", "tool-calls"]],
  ["gen_ai.tool.name", "Read a file's content"],
  ["gen_ai.tool.name", "注文を探す"],
  ["gen_ai.usage.cost", 1.5e-7],
  ["input_tokens", "90"],
  ["headwater.budget.limit", '{"usd": 0.5, "steps": 40}'],
  ["headwater.lease.expires_at", "2026-05-20T09:00:00.000+02:00"],
  ["session.id", "any text, [even] this"],
])("%s may be %j", (key, value) => {
  expect(structureOfAttributes({ [key]: value })).toEqual({ [key]: value });
});

test("of a contract only the scopes stay", () => {
  const contract = JSON.stringify({ goals: ["Refund Kim"], authority: ["refund:*"] });
  expect(structureOfAttributes({ "headwater.intent.contract": contract })).toEqual({
    "headwater.intent.contract": '{"authority":["refund:*"]}',
  });
});
