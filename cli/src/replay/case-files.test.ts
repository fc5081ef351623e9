import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { scratchFolder } from "../../../test/support/process.ts";
import { readCases, saveCase } from "./case-files.ts";
import { exportedCase, junitXml } from "./formats.ts";
import { readPromptFile } from "./prompt-file.ts";

const folder = scratchFolder();
afterAll(folder.remove);
function written(name, content) {
  writeFileSync(join(folder.path, name), content);
  return join(folder.path, name);
}

const ODD = " no\r\n\t- a: *b\n---\n\u001b[0m  \n";
const saved = {
  name: "007",
  from: { run: "r", event: "e", finding: "../x" },
  mustNot: [{ call: "pay", with: { to: "0123", ok: "no" } }],
  messages: [
    { role: "user", content: ODD },
    { role: "assistant", calls: [{ id: "a", name: "look", arguments: { id: 1 } }] },
    { role: "tool", callId: "a", content: '{"a":1}' },
  ],
};

test("a case reads back as it was saved, and a file that is there is kept", async () => {
  const cases = join(folder.path, "cases");
  const { file } = await saveCase(cases, saved);
  expect(await readCases([cases, file])).toEqual([{ file, saved }]);
  writeFileSync(file, "edited");
  expect([await saveCase(cases, saved), readFileSync(file, "utf8")]).toEqual([{ file, isNew: false }, "edited"]);
});

test.each([
  ["", /line 1: A case needs `must` or `mustNot`/],
  ["mustnot: [{call: pay}]", /line 3: .*mustnot/],
  ["must: [{}]", /line 3: must.0: Give a call/],
  ["must: [{check: 'args.a >'}]", /line 3: must.0: /],
  ["  \nmust: [{call: a}]\npassRate: 80", /line 5: passRate/],
])("a mistake is told with its line: %s", async (rest, message) => {
  const file = written("bad.yaml", `name: a\nmessages: [{role: user, content: hi}]\n${rest}`);
  await expect(readCases([file])).rejects.toThrow(message);
});

test("a call with no result is refused before any model is asked", async () => {
  const file = written("open.yaml", JSON.stringify({ ...saved, messages: saved.messages.slice(0, 2) }));
  await expect(readCases([file])).rejects.toThrow(/messages.1: Each call needs a tool message/);
});

test("a prompt file gives the same text however it was saved", () => {
  const files = [Buffer.from("\uFEFFOne.\r\nTwo é.\r\n", "utf16le"), "\uFEFFOne.\nTwo é."];
  expect(files.map((bytes) => readPromptFile(written("prompt.txt", bytes)))).toEqual(Array(2).fill("One.\nTwo é."));
});

test("text stays text in JUnit's XML", () => {
  const name = '"/><x>&\u0001\uD800';
  const failures = [{ message: "]]></failure>", samples: 1, reply: { text: "<b>", calls: [] } }];
  const xml = junitXml([
    { name, file: "a.yaml", seconds: 0, status: "failed", passed: 0, tries: 1, failures, error: null },
  ]);
  expect(xml).toContain('name="&#34;/&#62;&#60;x&#62;&#38;\uFFFD\uFFFD"');
  expect(xml.match(/<\/?\w+/g).join("")).toBe(
    "<testsuites<testsuite<testcase<failure</failure</testcase</testsuite</testsuites",
  );
});

test("an export has its messages in OpenAI's format", () => {
  expect(exportedCase(saved).messages.slice(1)).toEqual([
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "a", type: "function", function: { name: "look", arguments: '{"id":1}' } }],
    },
    { role: "tool", tool_call_id: "a", content: '{"a":1}' },
  ]);
});
