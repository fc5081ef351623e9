import fc from "fast-check";
import { expect, test } from "vitest";
import { toContent } from "./content.ts";

const circular = { name: "a" };
circular.self = circular;
const shared = { n: 1 };
const revoked = Proxy.revocable({}, {});
revoked.revoke();

test.each([
  ["text", 'a "b"', 'a "b"'],
  ["nothing", undefined, undefined],
  ["a cycle", circular, '{"name":"a","self":"[circular]"}'],
  ["an object that occurs twice", [shared, shared], '[{"n":1},{"n":1}]'],
  ["a BigInt", { id: 2n ** 64n }, '{"id":"18446744073709551616"}'],
  ["bytes", [Buffer.alloc(3), new ArrayBuffer(2)], '["[3 bytes]","[2 bytes]"]'],
  ["collections", [new Map([["a", 1]]), new Set([2])], '[[["a",1]],[2]]'],
  ["a date and NaN", [new Date(0), Number.NaN], '["1970-01-01T00:00:00.000Z","NaN"]'],
  ["an error", new RangeError("far"), '{"name":"RangeError","message":"far"}'],
  [
    "a getter that throws",
    {
      ok: 1,
      get bad() {
        throw new Error("no");
      },
    },
    '{"ok":1,"bad":"[unreadable]"}',
  ],
  ["a revoked proxy", [revoked.proxy], '["[unreadable]"]'],
  ["a key named __proto__", JSON.parse('{"__proto__":1}'), '{"__proto__":1}'],
])("%s", (_, value, text) => {
  expect(toContent(value)).toEqual({ text, cut: false });
});

test.each([
  ["long", () => ({ text: "x".repeat(50e6) })],
  ["wide", () => new Array(1e9)],
  ["deep", () => Array.from({ length: 1e5 }).reduce((inner) => ({ inner }), {})],
  ["doubling", () => Array.from({ length: 60 }).reduce((inner) => [inner, inner], [])],
])("a %s value is cut, and stays JSON", (_, make) => {
  const { text, cut } = toContent(make());
  expect(cut).toBe(true);
  expect(text.length).toBeLessThan(5 * 2 ** 20);
  expect(JSON.parse(text)).toBeTypeOf("object");
});

test("JSON values are kept exactly", () => {
  const same = (value) => toContent([value]).text === JSON.stringify([value]);
  fc.assert(fc.property(fc.jsonValue({ maxDepth: 8 }), same), { seed: 1 });
});
