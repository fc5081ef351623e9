// The vectors hold examples. Here the two SDKs meet generated values, and every attribute that the model names.
import { DETAIL_GROUPS } from "@headwater/model";
import { ATTR, detailAttribute, GEN_AI } from "@headwater/model/attributes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { conceal } from "../../sdk/src/capture/conceal.ts";
import { Hasher } from "../../sdk/src/capture/hasher.ts";
import { shapeOf } from "../../sdk/src/capture/shapes.ts";
import { runPython } from "./agents.ts";

async function inPython(expression, cases) {
  const code = `
    from headwater._capture.conceal import conceal
    from headwater._capture.hasher import Hasher
    from headwater._capture.shapes import shape_of
    hasher = Hasher("key")
    print(json.dumps([${expression} for case in json.load(sys.stdin)]))`;
  const { stdout, stderr } = await runPython({}, code, JSON.stringify(cases));
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

const hasher = new Hasher("key");
const PIECES = [
  ..."00112359.,'-_:TZ aAkm\n\\éİßΣς٣２½你カ한กिक😀𐐀\u0301\ud800",
  ...["2026-01-05", "200", "Error", "User: ", "10"],
];
const text = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 14 });

test("both hash a text alike", async () => {
  const texts = fc.sample(text, { numRuns: 20_000, seed: 1 });
  const hashed = await inPython("hasher.text(case)", texts);
  expect(texts.filter((text, at) => hasher.text(text) !== hashed[at])).toEqual([]);
});

test("both conceal a value alike", async () => {
  const keys = "role type id name content arguments output tool_calls toolCallId version authority above KEY a-1";
  const labels = fc.constantFrom("tool", "user", "tool_call", "text", "json");
  const { value } = fc.letrec((self) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        text,
        labels,
        fc.integer(),
        fc.double({ noNaN: true, min: -1e9, max: 1e9 }),
        fc.constantFrom(true, null),
      ),
      fc.array(self("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...keys.split(" ")), self("value"), { maxKeys: 4 }),
    ),
  }));
  const attribute = fc.constantFrom(GEN_AI.inputMessages, GEN_AI.toolResult, ATTR.reads);
  const cases = fc.sample(fc.tuple(attribute, value.map(JSON.stringify)), { numRuns: 3000, seed: 1 });
  const sent = await inPython("[conceal(*case, shape_of(case[0]), by) for by in (hasher, None)]", cases);
  // The two write a very small number with different padding.
  const read = (given) => (/^[[{]/.test(given) ? JSON.parse(given) : (given ?? null));
  for (const [at, [key, given]] of cases.entries()) {
    const expected = [hasher, undefined].map((by) => read(conceal(key, given, shapeOf(key), by)));
    expect(sent[at].map(read), `${key} ${given}`).toEqual(expected);
  }
});

test("both take the same attributes for content", async () => {
  const details = Object.entries(DETAIL_GROUPS).flatMap(([group, { shape }]) =>
    Object.keys(shape).map((field) => detailAttribute(group, field)),
  );
  const keys = [...Object.values(ATTR), ...Object.values(GEN_AI), ...details];
  expect(await inPython("shape_of(case)", keys)).toEqual(keys.map((key) => shapeOf(key) ?? null));
});
