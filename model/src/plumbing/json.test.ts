import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, parseJson, sameJson, setKey, unwrapJson } from "./json.ts";

test("an integer beyond 2^53 keeps its digits, and nothing else changes", () => {
  const text = String.raw`{"a": 9007199254740993, "b": [-12345678901234567890, 9007199254740991], "c": "\\", "d": ": 12345678901234567890 \" ,12345678901234567890", "e": 0.12345678901234567, "f": 1234567890123456789e2}`;
  expect(parseJson(text)).toEqual({
    ...JSON.parse(text),
    a: "9007199254740993",
    b: ["-12345678901234567890", 9007199254740991],
  });
});

test("any JSON beside a long integer parses as JSON.parse has it", () => {
  const property = fc.property(fc.json(), (text) => {
    fc.pre(!/\d{16}/.test(text));
    expect(parseJson(`[${text},12345678901234567890]`)).toEqual([JSON.parse(text), "12345678901234567890"]);
  });
  fc.assert(property, { seed: 1 });
});

test("text that only looks like JSON stays text", () => {
  expect(unwrapJson("[error] no")).toBe("[error] no");
  expect(unwrapJson(' {"a":1}')).toEqual({ a: 1 });
});

test("canonical JSON ignores key order and keeps __proto__ as data", () => {
  const value = { b: 1 };
  setKey(value, "__proto__", { z: 1, a: 2 });
  expect(canonicalJson(value)).toBe('{"__proto__":{"a":2,"z":1},"b":1}');
});

test("two values are the same exactly when their canonical JSON is", () => {
  const values = `null 1e999 0 -0 "0" "" false [] {} [null] [[]] {"a":null} {"b":null} {"a":1,"b":[2]} {"b":[2],"a":1}
    {"a":1} {"0":null} {"__proto__":{}}`
    .split(/\s+/)
    .map(parseJson);
  for (const a of [undefined, ...values])
    for (const b of values) expect(sameJson(a, b), JSON.stringify([a, b])).toBe(canonicalJson(a) === canonicalJson(b));
});
