import fc from "fast-check";
import { expect, test } from "vitest";
import { codeBlocksIn } from "./code-blocks.ts";

/** It says the same in one line, but takes cubic time. */
const DEFINITION = /```(\w*)[^\n]*\n([\s\S]*?)```|<(code|execute\w*)>([\s\S]*?)<\/\3>/g;
const PIECES = "```,`,\n,\n, ,Sh,x,<code>,</code>,<execute>,</execute>,<execute_bash>,</execute_bash>,<,>".split(",");

test("finds the blocks that the definition does, whatever is left open", () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
  const agrees = (text) => {
    const defined = Array.from(text.matchAll(DEFINITION), (match) => ({
      language: (match[1] ?? match[3]).toLowerCase(),
      code: (match[2] ?? match[4]).trim(),
    }));
    expect(codeBlocksIn(text)).toEqual(defined);
  };
  fc.assert(fc.property(texts, agrees), { seed: 1, numRuns: 3000 });
});
