// `npm run bench -- NAME [args]` bundles bench/NAME/main.ts and runs it with those arguments.
// With no name, it runs the main ones of docs/measurements.md, one after another.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const WITH_TARGETS = [["peer"], ["latency"], ["analysis", "--tenfold"], ["queries"]];

const here = import.meta.dirname;
const names = readdirSync(here).filter((folder) => existsSync(join(here, folder, "main.ts")));
const asked = process.argv.slice(2);
if (asked.length > 0 && !names.includes(asked[0])) {
  console.error(`Usage: npm run bench [-- NAME [args]], where NAME is one of: ${names.join(", ")}`);
  process.exit(2);
}

const leavePackagesOut = {
  name: "leave-packages-out",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[^./]/ }, ({ path }) => (path.startsWith("@headwater/") ? null : { external: true })),
};

for (const [name, ...args] of asked.length > 0 ? [asked] : WITH_TARGETS) {
  // Under node_modules, so that the bundle finds the packages that it leaves out.
  const outfile = join(here, "..", "node_modules", ".cache", "bench", `${name}.js`);
  await build({
    entryPoints: [join(here, name, "main.ts")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    sourcemap: "inline",
    plugins: [leavePackagesOut],
  });
  const { status } = spawnSync(process.execPath, ["--enable-source-maps", outfile, ...args], { stdio: "inherit" });
  if (status !== 0) process.exitCode = status ?? 1;
}
