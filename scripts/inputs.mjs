// What a build is made from, so that a stale dist/ can be told from a fresh one.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const dist = join(root, "dist");
export const stampFile = join(dist, ".inputs");

export const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));

const NOT_AN_INPUT = /^(\..*|node_modules|dist|fixtures|testing|python|.*\.test\.tsx?|.*\.(md|tgz))$/;

function* filesUnder(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (NOT_AN_INPUT.test(entry.name)) continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* filesUnder(path);
    else if (entry.isFile()) yield path;
  }
}

/** By content, because a checkout or a copy changes the times of files that are the same. */
export function digestOfInputs() {
  const folders = [...readJson("package.json").workspaces, "scripts"];
  const files = [
    ...["package.json", "package-lock.json", "tsconfig.json"].map((name) => join(root, name)),
    ...folders.flatMap((folder) => [...filesUnder(join(root, folder))]),
  ];
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(`\0${relative(root, file)}\0`).update(readFileSync(file));
  return hash.digest("hex");
}
