// Builds the SDK's tarball contents: one module, and the declarations of what it exports.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

process.chdir(import.meta.dirname);
rmSync("dist", { recursive: true, force: true });

/**
 * OpenTelemetry's packages each accept only some versions of its API, and npm would refuse a project that needs another.
 * So they are taken inside. The API stays outside, since the SDK shares the application's context through it.
 */
const apiStaysOutside = {
  name: "api-stays-outside",
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, ({ path, kind }) => {
      if (path !== "@opentelemetry/api" && !isBuiltin(path)) return undefined;
      // An ES module has no `require`, and one made at run time would be hidden from the application's bundler.
      return kind === "require-call" ? { path, namespace: "required" } : { path, external: true };
    });
    build.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({ contents: `export * from "${path}";` }));
  },
};

await build({
  entryPoints: ["src/index.ts"],
  outfile: "dist/index.js",
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  // Of an ES module, only what is used is taken.
  mainFields: ["module", "main"],
  plugins: [apiStaysOutside],
  banner: { js: "/*! Includes parts of OpenTelemetry JS. Copyright The OpenTelemetry Authors, Apache-2.0. */" },
});

const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
execFileSync(process.execPath, [join(typescript, "bin/tsc"), "-p", "tsconfig.build.json"], { stdio: "inherit" });
// Only these are public. The others name packages that a user does not have.
for (const file of ["index.d.ts", "api.d.ts", "options.d.ts", "call-options.d.ts", "contract.d.ts"]) {
  writeFileSync(`dist/${file}`, readFileSync(`dist/types/sdk/src/${file}`, "utf8").replaceAll('.ts"', '.js"'));
}
rmSync("dist/types", { recursive: true });
copyFileSync("../LICENSE", "dist/LICENSE");
