// What can be checked by reading the pages.
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { ROOT, run, scratchFolder } from "../support/process.ts";
import { runHeadwater } from "../support/service.ts";
import { BESIDE_THE_CODE, blocksOf, commandsOf, FENCED, FOR_USERS, PAGES, read, runnerOf } from "./pages.ts";
import { matchShown } from "./shown.ts";

const blocks = FOR_USERS.flatMap(blocksOf);
const placesOf = (some) => some.map(({ place }) => place);

describe("blocks", () => {
  it("each has a language, and only marks that mean something", () => {
    const isKnown = ([name, value]) => value && ["file", "in", "status", "by", "skip"].includes(name);
    const odd = blocks.filter(({ language, marks }) => !language || !Object.entries(marks).every(isKnown));
    expect(placesOf(odd), "See test/docs/README.md").toEqual([]);
  });

  it("a transcript starts with a command, and plain text does not", () => {
    const odd = blocks.filter(({ language, text }) => text.startsWith("$ ") !== (language === "console"));
    expect(placesOf(odd)).toEqual([]);
  });

  it("a test that a block is left to names its page", () => {
    const left = blocks.filter((block) => ![undefined, "here"].includes(runnerOf(block)));
    expect(placesOf(left.filter((block) => !read(runnerOf(block)).includes(block.place.split(":")[0])))).toEqual([]);
  });

  it("TypeScript and JavaScript fit the types of the SDK and the library", async () => {
    const scratch = scratchFolder();
    onTestFinished(scratch.remove);
    symlinkSync(join(ROOT, "node_modules"), join(scratch.path, "node_modules"));
    const files = blocks
      .filter((block) => ["ts", "js"].includes(block.language) && runnerOf(block) === "here")
      .map(({ place, language, text }) => {
        const file = `${place.replace(/\W/g, "-")}.m${language}`;
        writeFileSync(join(scratch.path, file), text);
        return file;
      });
    const paths = {
      headwater: [join(ROOT, JSON.parse(read("package.json")).exports["."].types)],
      "@headwater/sdk": [join(ROOT, "sdk/src/index.ts")],
    };
    const project = {
      extends: join(ROOT, "tsconfig.json"),
      compilerOptions: { checkJs: true, noImplicitAny: false, paths },
      include: [...files, join(import.meta.dirname, "context.d.ts")],
    };
    writeFileSync(join(scratch.path, "tsconfig.json"), JSON.stringify(project));
    const checked = await run(join(ROOT, "node_modules/.bin/tsc"), [], { cwd: scratch.path });
    expect(checked).toEqual({ status: 0, stdout: "", stderr: "" });
  });
});

describe("commands that are not run", () => {
  const commands = blocks
    .filter((block) => ["sh", "console"].includes(block.language) && !runnerOf(block))
    .flatMap(commandsOf);
  const matches = (pattern: RegExp) => commands.map((command) => pattern.exec(command)).filter(Boolean);

  it("name scripts and benchmarks that exist", () => {
    const { scripts } = JSON.parse(read("package.json"));
    for (const [, script] of matches(/^npm run (\S+)/)) expect(Object.keys(scripts)).toContain(script);
    for (const [, name] of matches(/^npm run bench -- (\w\S*)/))
      expect(existsSync(join(ROOT, "bench", name, "main.ts")), name).toBe(true);
  });

  it("give Headwater flags that it has", async () => {
    const calls = matches(/^headwater ((?:audit |policy |cases )?\S+)(.*)/);
    for (const name of new Set(calls.map((call) => call[1]))) {
      const { stdout } = await runHeadwater([...name.split(" "), "--help"]);
      expect(stdout).toContain(`Usage: headwater ${name}`);
      const flags = calls.filter((call) => call[1] === name).flatMap((call) => call[2].match(/--[\w-]+/g) ?? []);
      expect(stdout.match(/--[\w-]+/g), name).toEqual(expect.arrayContaining(flags));
    }
  });
});

describe("links", () => {
  const prose = (page: string) => read(page).replace(FENCED, "");
  const linksOf = (page: string) =>
    [
      ...prose(page)
        .replace(/`[^`\n]*`/g, "")
        .matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g),
    ].map(([, path, anchor]) => ({
      page,
      file: path ? join(dirname(page), path) : page,
      anchor,
    }));
  const anchorsOf = (page: string) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );

  it("each leads to a file, and to a heading in it", () => {
    const isBroken = ({ file, anchor }) =>
      !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
    expect([...PAGES, ...BESIDE_THE_CODE].flatMap(linksOf).filter(isBroken)).toEqual([]);
  });

  it("README.md or the manual's index leads to every page", () => {
    const linked = ["README.md", "docs/README.md"].flatMap((page) => [page, ...linksOf(page).map(({ file }) => file)]);
    expect(PAGES.filter((page) => !linked.includes(page))).toEqual([]);
  });
});

it.each([
  ["2 runs\nfailed.", "2 runs failed.\n", true],
  ["2 runs failed.", "12 runs failed.", false],
  ["2 runs failed.", "2 runs failed. And more.", false],
  ["2 runs …", "2 runs failed.\nAnd more.", true],
  ["… b … a", "a b", false],
  ["48.65", "48865", false],
  ["At 2026-01-02T03:04:05Z", "At 2027-06-07T08:09:10Z", true],
  ["At 2026-01-02T03:04:05Z", "At noon", false],
])("a page that shows %j fits the output %j: %s", (shown, output, fits) => {
  expect(matchShown(shown, output) !== undefined).toBe(fits);
});
