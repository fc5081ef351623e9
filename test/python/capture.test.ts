// The vectors hold examples. Here the two SDKs meet generated values, and every attribute that the model names.
import { DETAIL_GROUPS, STRUCTURE, structureOfAttributes, structureOfError, structureOfName } from "@headwater/model";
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
    from headwater._capture.structure import *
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
  const attribute = fc.constantFrom(GEN_AI.inputMessages, GEN_AI.toolResult, ATTR.reads, "headwater.lease.scopes");
  const cases = fc.sample(fc.tuple(attribute, value.map(JSON.stringify)), { numRuns: 3000, seed: 1 });
  const sent = await inPython(
    "[conceal(*case, shape_of(case[0]), mode, hasher) for mode in ('hashed', 'none')]",
    cases,
  );
  // The two write a very small number with different padding.
  const read = (given) => (/^[[{]/.test(given) ? JSON.parse(given) : (given ?? null));
  for (const [at, [key, given]] of cases.entries()) {
    const expected = ["hashed", "none"].map((mode) => read(conceal(key, given, shapeOf(key), mode, hasher)));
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

test("both find the same structure", async () => {
  const pieces = [...'aK7 .:/@-_*"[]{},\n\té注', "://", "chat ", "tool", "true", "1e-7", "GraphInterrupt", "\n\n"];
  const word = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 });
  const value = fc.oneof(word, fc.integer(), fc.boolean(), fc.array(word, { minLength: 1, maxLength: 2 }));
  const keys = [...Object.keys(STRUCTURE.forms), ...Object.keys(STRUCTURE.standIns), ...STRUCTURE.runKeys, "unknown"];
  const kind = fc.constantFrom({}, ...["run", "tool", "memory", "input"].map((one) => ({ [ATTR.kind]: one })));
  const attributes = fc
    .tuple(fc.dictionary(fc.constantFrom(...keys), value, { minKeys: 5, maxKeys: 10 }), kind)
    .map(([some, more]) => ({ ...some, ...more }));
  const cases = fc.sample(fc.tuple(word, attributes), { numRuns: 3000, seed: 1 });
  const found = await inPython(
    "[kept := structure_of_attributes(case[1]), structure_of_name(case[0], kept), structure_of_error(case[0])]",
    cases,
  );
  for (const [at, [name, given]] of cases.entries()) {
    const kept = structureOfAttributes(given);
    expect(found[at], JSON.stringify(cases[at])).toEqual([kept, structureOfName(name, kept), structureOfError(name)]);
  }
});
