import { fileURLToPath } from "node:url";
import { STRUCTURE, structureOfAttributes } from "@headwater/model";
import { expect, test } from "vitest";
import vectors from "../../vectors/capture.json" with { type: "json" };
import { conceal } from "./conceal.ts";
import { Hasher } from "./hasher.ts";
import { CONTENT, shapeOf } from "./shapes.ts";

const hasher = new Hasher(vectors.key);

test.each(vectors.texts)("the text $text", ({ text, hashed }) => {
  expect(hasher.text(text)).toBe(hashed);
});

test.each(vectors.attributes)("the attribute $key", ({ key, value, hashed, none }) => {
  const sent = (mode) => {
    const shape = shapeOf(key);
    const structure = structureOfAttributes({ [key]: value })[key];
    return (structure === value ? value : shape && conceal(key, value, shape, mode, hasher)) ?? structure ?? null;
  };
  expect([sent("hashed"), sent("none")]).toEqual([hashed, none]);
});

// It is a module, as tools that freeze a Python program leave data files behind.
test("the Python SDK has the same lists", async () => {
  const lists = JSON.stringify(
    { ...STRUCTURE, content: CONTENT },
    (_, one) => (one instanceof RegExp ? one.source : one),
    1,
  );
  const head = "# Written by `npx vitest run sdk/src/capture -u`.\n# ruff: noqa: E501\n# fmt: off";
  const file = new URL("../../python/src/headwater/_capture/lists.py", import.meta.url);
  await expect(`${head}\nTEXT = r'''${lists}'''\n`).toMatchFileSnapshot(fileURLToPath(file));
});
