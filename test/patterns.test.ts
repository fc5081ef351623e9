// Trace text may be megabytes of anything, so no regular expression may take more than linear time.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { check } from "recheck";
import { expect, test } from "vitest";
import { EXCUSED, NOT_BUILT } from "./patterns/excused.ts";
import { findPatterns } from "./patterns/find-patterns.ts";

/** The digests of the patterns that have passed, since recheck takes minutes over all. `vitest -u` rewrites it. */
const PASSED = new URL("patterns/linear.txt", import.meta.url).pathname;
/** Without one of these, the work at each place in a text is bounded. */
const LONG_REPEAT = /[*+]|,\}|\d{4}\}/;
const ESCAPE_OR_CLASS = /\\u\{\w+\}|\\.|\[(?:\\.|[^\\\]])*\]/g;

const digestOf = ({ source, flags }) => createHash("sha256").update(`${source}/${flags}`).digest("hex").slice(0, 12);

async function faultOf({ source, flags }) {
  // Nothing searches on from where a sticky pattern has failed.
  const verdict = await check(flags.includes("y") ? `^(?:${source})` : source, flags, { timeout: 120_000 });
  if (verdict.status === "safe") return undefined;
  return verdict.status === "vulnerable" ? `is slow on ${verdict.attack.pattern}` : `got ${verdict.error.kind}`;
}

test.each([/\s+$/, /<code>[\s\S]*?<\/code>/, /^\w*_bash\w*$/])("%s is found to be slow", async (pattern) => {
  expect(await faultOf(pattern)).toMatch(/^is slow/);
});

test("every pattern takes linear time, or is excused with a reason", { timeout: 1_800_000 }, async () => {
  const { patterns, unseen } = await findPatterns();
  expect(unseen, "Call what builds it in find-patterns.ts.").toEqual(Object.keys(NOT_BUILT));

  const passedBefore = new Set(readFileSync(PASSED, "utf8").split("\n"));
  const [passed, excused, faults] = [new Set(), new Set(), []];
  for (const pattern of patterns.filter(({ source }) => LONG_REPEAT.test(source.replace(ESCAPE_OR_CLASS, "x")))) {
    const digest = digestOf(pattern);
    const name = `${pattern.file} ${digest}`;
    if (name in EXCUSED) {
      excused.add(name);
      continue;
    }
    const fault = passedBefore.has(digest) || passed.has(digest) ? undefined : await faultOf(pattern);
    if (fault) faults.push(`${name}: /${pattern.source.slice(0, 100)}/ ${fault}`);
    else passed.add(digest);
  }
  await expect.soft(`${[...passed].sort().join("\n")}\n`).toMatchFileSnapshot(PASSED);
  expect(faults).toEqual([]);
  expect([...excused].sort(), "Remove the excuses that are needless.").toEqual(Object.keys(EXCUSED).sort());
});
