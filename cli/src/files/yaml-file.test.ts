import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Policy } from "@headwater/model";
import { afterAll, expect, test } from "vitest";
import { readYamlFile } from "./yaml-file.ts";

const folder = mkdtempSync(join(tmpdir(), "headwater-yaml-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content) {
  writeFileSync(join(folder, "policy.yaml"), content);
  return readYamlFile(join(folder, "policy.yaml"), Policy);
}

test.each([
  ["documents", "service: a\n---\nservice: b\n---\n"],
  ["a list", "- service: a\n- service: b"],
  ["JSON", '[{"service": "a"}, {"service": "b"}]'],
  ["lines that end in CR", "# Two\r- service: a\r- service: b\r"],
  ["UTF-16 with CRLF", Buffer.from("\ufeff- service: a\r\n- service: b\r\n", "utf16le")],
])("several policies as %s", async (_, content) => {
  expect(await read(content)).toEqual([{ service: "a" }, { service: "b" }]);
});

test.each([
  ["service: a\nautority: [x]", /line 2: .*"autority"/],
  [
    "constraints:\n  - name: cap\n    when:\n      tool: refund\n      above: lots",
    /line 5: constraints.0.when.above: .*number/,
  ],
  ["constraints:\n  - name: cap\n    wen: { tool: refund }", /line 3: .*"wen"/],
  ["service: a\n---\neffects:\n  pay: maybe", /line 4: effects.pay/],
  ["goals:\n  - a\n - b", /line 3/],
  ["authority: [*_order]", /line 1: .*needs quotes/],
  ["# nothing", /is empty/],
])("the mistake in %j is reported with its line", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
