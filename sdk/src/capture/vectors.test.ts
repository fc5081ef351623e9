import { expect, test } from "vitest";
import vectors from "../../vectors/capture.json" with { type: "json" };
import { conceal } from "./conceal.ts";
import { Hasher } from "./hasher.ts";
import { shapeOf } from "./shapes.ts";

const hasher = new Hasher(vectors.key);

test.each(vectors.texts)("the text $text", ({ text, hashed }) => {
  expect(hasher.text(text)).toBe(hashed);
});

test.each(vectors.attributes)("the attribute $key", ({ key, value, hashed, none }) => {
  const shape = shapeOf(key);
  const sent = (by) => (shape ? conceal(key, value, shape, by) : value) ?? null;
  expect([sent(hasher), sent(undefined)]).toEqual([hashed, none]);
});
