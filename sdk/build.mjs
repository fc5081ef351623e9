// Builds the SDK's tarball contents: one module, and the declarations of what it exports.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

process.chdir(import.meta.dirname);
rmSync("dist", { recursive: true, force: true });

await build({
  entryPoints: ["src/index.ts"],
  outfile: "dist/index.js",
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  external: ["@opentelemetry/*"],
});

const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
execFileSync(process.execPath, [join(typescript, "bin/tsc"), "-p", "tsconfig.build.json"], { stdio: "inherit" });
// Only these are public. The others name packages that a user does not have.
for (const file of ["index.d.ts", "api.d.ts", "options.d.ts", "call-options.d.ts", "contract.d.ts"]) {
  writeFileSync(`dist/${file}`, readFileSync(`dist/types/sdk/src/${file}`, "utf8").replaceAll('.ts"', '.js"'));
}
rmSync("dist/types", { recursive: true });
copyFileSync("../LICENSE", "dist/LICENSE");
