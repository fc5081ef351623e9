// Follows the recipes of ARCHITECTURE.md, in a copy of the source.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, run, scratchFolder } from "./support/process.ts";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");
const blocks = [...read(ROOT, "ARCHITECTURE.md").matchAll(/^```(\w+)(?: file=(\S+))?\n([\s\S]*?)^```$/gm)].map(
  ([, language, file, text]) => ({ language, file, text }),
);
const sessions = blocks.filter(({ language }) => language === "console").map(({ text }) => text.split("\n"));

const scratch = scratchFolder();
const clone = join(scratch.path, "clone");
afterAll(scratch.remove);

/** The rooms are found in the copy, and every other package in the folder above it. */
function copySource() {
  symlinkSync(join(ROOT, "node_modules"), join(scratch.path, "node_modules"));
  mkdirSync(join(clone, "node_modules/@headwater"), { recursive: true });
  for (const file of ["package.json", "tsconfig.json"]) cpSync(join(ROOT, file), join(clone, file));
  const filter = (path: string) => !/^(\..*|node_modules|dist)$/.test(basename(path));
  for (const room of ["model", "sdk", "collector", "store", "analyzer", "audit", "server", "cli"]) {
    cpSync(join(ROOT, room), join(clone, room), { recursive: true, filter });
    symlinkSync(join(clone, room), join(clone, "node_modules/@headwater", room));
  }
}

function patched(source: string, hunk: string): string {
  const without = (sign: RegExp) => `\n${hunk.replace(sign, "").replace(/^./gm, "")}`;
  const parts = source.split(without(/^\+.*\n/gm));
  expect(parts.length - 1, `places that fit\n${hunk}`).toBe(1);
  return parts.join(without(/^-.*\n/gm));
}

beforeAll(async () => {
  copySource();
  for (const { language, file, text } of blocks.filter(({ file }) => file)) {
    const path = join(clone, file);
    expect(existsSync(path), `${file} exists`).toBe(language === "diff");
    writeFileSync(path, language === "diff" ? text.split("@@\n").reduce(patched, read(path)) : text);
  }
  const inRooms = { name: "in-rooms", setup: (bundler) => bundler.onResolve({ filter: /^[^./]/ }, outside) };
  const outside = ({ path }) => (path.startsWith("@headwater/") ? null : { external: true });
  await build({
    entryPoints: [join(clone, "cli/src/main.ts")],
    outdir: join(clone, "dist"),
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    plugins: [inRooms],
  });
});

test("the page has three recipes, and their code fits the types", async () => {
  expect(sessions).toHaveLength(3);
  const include = blocks.filter(({ language }) => language === "ts").map(({ file }) => file);
  writeFileSync(join(clone, "recipes.json"), JSON.stringify({ extends: "./tsconfig.json", include }));
  const checked = await run(join(ROOT, "node_modules/.bin/tsc"), ["--project", "recipes.json"], { cwd: clone });
  expect(checked).toEqual({ status: 0, stdout: "", stderr: "" });
});

test.each(sessions)("%s", async (command, ...shown) => {
  const args = command.replace("$ headwater ", "").split(" ");
  const { stdout, stderr } = await run(process.execPath, ["dist/main.js", ...args], { cwd: clone });
  const unwrapped = (text: string) => text.replace(/\s+/g, " ").trim();
  for (const part of shown.join("\n").split("…")) expect(unwrapped(stdout), stdout + stderr).toContain(unwrapped(part));
});

test("of the new dialect's attributes, only the one that was listed is structure", async () => {
  const { structureOfAttributes } = await import(join(clone, "model/src/records/structure.ts"));
  const [{ attributes }] = JSON.parse(read(clone, "acme.json"));
  expect(structureOfAttributes(attributes)).toEqual({ "acme.step": "action" });
});
