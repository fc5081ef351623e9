import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { clean, safeJson } from "./clean.ts";
import { commandLine, shellQuote } from "./command-line.ts";
import { layOut } from "./story.ts";

const UNSAFE = "\x1b[2J\x9b31m\u202e\u2066\x07\x7f";

describe("text from a trace", () => {
  it("loses control codes and reordering marks, and keeps every script", () => {
    expect(clean(`a${UNSAFE}\r\nb مرحبا 東京 👩‍💻`)).toBe("a[2J31m b مرحبا 東京 👩‍💻");
  });

  it("is escaped in JSON, and reads back the same", () => {
    expect(safeJson({ [UNSAFE]: UNSAFE })).toMatch(/^[ -~]+$/);
    expect(JSON.parse(safeJson({ [UNSAFE]: UNSAFE }))).toEqual({ [UNSAFE]: UNSAFE });
  });
});

describe("layout", () => {
  const plain = { width: 24, colour: false };

  it("wraps beside the lead, and leaves out empty paragraphs", () => {
    const story = [[{ lead: "  - ", text: "one two three four five six" }], [], [{ text: "end", tone: "bad" }]];
    expect(layOut(story, plain)).toBe("  - one two three four\n    five six\n\nend\n");
  });

  it("never wraps a command", () => {
    const text = "headwater why a-file-with-a-long-name.json 12";
    expect(layOut([[{ text, tone: "command" }]], plain)).toBe(`${text}\n`);
  });

  it("colours only its own way", () => {
    expect(layOut([[{ text: "a\x1b[8mb", tone: "bad" }]], { width: 24, colour: true })).toBe("\x1b[31ma[8mb\x1b[39m\n");
  });
});

describe("suggested commands", () => {
  it.skipIf(process.platform === "win32")("are read back by a shell as the same words", () => {
    const unit = fc.constantFrom(..."a1 '\"\\$`*?~#=;&|(){}!\n\t\x1b\u202eé👩");
    const words = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 });
    const quoted = words.map(shellQuote).join(" ");
    const echoed = execFileSync("bash", ["-c", `printf '%s\\0' ${quoted}`], { encoding: "utf8" });
    expect(echoed.split("\0").slice(0, -1)).toEqual(words);
    expect(clean(quoted)).toBe(quoted);
  });

  it("keep an id that starts with a dash from being read as a flag", () => {
    expect(commandLine("why", ["-x", "3"], ["--failed"])).toMatch(/ why --failed -- -x 3$/);
  });
});
