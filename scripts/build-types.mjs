// The library's type declarations. An installed copy has no sibling packages, so each room's are copied in beside them.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, posix } from "node:path";
import { promisify } from "node:util";
import { dist, readJson, root } from "./inputs.mjs";

const IMPORT = /(?<=from "|import\(")(?:\.|@headwater\/)[^"]+/g;

/** The source file that an import means, from the root. */
function resolve(specifier, importer) {
  if (specifier.startsWith(".")) return posix.join(posix.dirname(importer), specifier);
  const [, room, ...subpath] = specifier.split("/");
  return posix.join(room, readJson(room, "package.json").exports[[".", ...subpath].join("/")]);
}

export async function buildTypes(entry) {
  const all = join(dist, "all-types");
  const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  await promisify(execFile)(process.execPath, [tsc, "-p", "cli/tsconfig.build.json", "--outDir", all], {
    cwd: root,
  }).catch(({ stdout, message }) => Promise.reject(new Error(stdout || message)));
  // Only what the entry leads to is kept.
  const reached = new Set([entry]);
  for (const source of reached) {
    const file = source.replace(/\.ts$/, ".d.ts");
    const text = readFileSync(join(all, file), "utf8").replace(IMPORT, (specifier) => {
      const target = resolve(specifier, source);
      reached.add(target);
      return `./${posix.relative(posix.dirname(source), target).replace(/\.ts$/, ".js")}`;
    });
    mkdirSync(dirname(join(dist, "types", file)), { recursive: true });
    writeFileSync(join(dist, "types", file), text);
  }
  rmSync(all, { recursive: true });
}
