// `npm run bench -- NAME [args]` bundles bench/NAME/main.ts and runs it with those arguments.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const names = readdirSync(here).filter((folder) => existsSync(join(here, folder, "main.ts")));
const [name, ...args] = process.argv.slice(2);
if (!names.includes(name)) {
  console.error(`Usage: npm run bench -- NAME [args], where NAME is one of: ${names.join(", ")}`);
  process.exit(2);
}

// Under node_modules, so that the bundle finds the packages that it leaves out.
const outfile = join(here, "..", "node_modules", ".cache", "bench", `${name}.js`);
const leavePackagesOut = {
  name: "leave-packages-out",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[^./]/ }, ({ path }) => (path.startsWith("@headwater/") ? null : { external: true })),
};
await build({
  entryPoints: [join(here, name, "main.ts")],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  sourcemap: "inline",
  plugins: [leavePackagesOut],
});
process.exit(spawnSync(process.execPath, ["--enable-source-maps", outfile, ...args], { stdio: "inherit" }).status ?? 1);
