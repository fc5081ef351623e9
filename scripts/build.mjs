// Makes dist/: the command, the library, the analysis worker, the example agents and the UI.
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build as bundle } from "esbuild";
import { build as buildSite } from "vite";
import { buildTypes } from "./build-types.mjs";
import { digestOfInputs, dist, readJson, root, stampFile } from "./inputs.mjs";

const LIBRARY = "cli/src/library/index.ts";

const forNode = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20.19",
  format: "esm",
  // Node has these. Otherwise each /\p{…}/u becomes a `new RegExp`, built anew whenever its line runs.
  supported: { "regexp-unicode-property-escapes": true },
  logLevel: "warning",
};

/**
 * An installed package has only its `dependencies`, so any other import would fail there and nowhere else. Zod is
 * taken inside, with its licence, since it is a hundred files, and every command would load them all.
 */
const dependenciesStayOutside = {
  name: "dependencies-stay-outside",
  setup(build) {
    const { dependencies } = readJson("package.json");
    build.onResolve({ filter: /^[^.]/ }, ({ path, kind }) => {
      if (kind === "entry-point" || path.startsWith("@headwater/") || path === "zod") return undefined;
      const [name] = path.match(/^(@[^/]+\/)?[^/]+/);
      if (isBuiltin(path) || Object.hasOwn(dependencies, name)) return { external: true };
      return { errors: [{ text: `The command imports "${name}", which is not among the root's dependencies.` }] };
    });
  },
};

/** Zod imports its English messages by themselves. The other languages are half of its code, and are never chosen. */
const zodInEnglish = {
  name: "zod-in-english",
  setup: (build) => build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export {};" })),
};

/** Split, so that a command loads only what it uses: `analyze` needs no web server and no database. */
function buildCommand() {
  return bundle({
    ...forNode,
    entryPoints: {
      headwater: "cli/src/main.ts",
      library: LIBRARY,
      "analysis-worker": "server/src/analysis/worker.ts",
      child: "server/src/processes/child.ts",
    },
    outdir: dist,
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    plugins: [dependenciesStayOutside, zodInEnglish],
  });
}

/** Bundled whole, since the SDK and OpenTelemetry are not installed with the command. */
function buildExamples() {
  const mains = readdirSync(join(root, "examples")).map((name) => [name, `examples/${name}/main.ts`]);
  return bundle({
    ...forNode,
    entryPoints: Object.fromEntries(mains.filter(([, file]) => existsSync(join(root, file)))),
    outdir: join(dist, "examples"),
    // OpenTelemetry is CommonJS, and an ES module has no `require` of its own to lend it.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  });
}

async function buildUi() {
  const configFile = join(root, "ui", "vite.config.ts");
  // A test runner's NODE_ENV would otherwise select React's development build.
  process.env.NODE_ENV = "production";
  await buildSite({ configFile, root: join(root, "ui"), logLevel: "warn", build: { outDir: join(dist, "ui") } });
}

const digest = digestOfInputs();
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
copyFileSync(new URL("LICENSE", import.meta.resolve("zod")), join(dist, "zod-license.txt"));
try {
  await Promise.all([buildCommand(), buildTypes(LIBRARY), buildExamples(), buildUi()]);
  writeFileSync(stampFile, digest);
} catch (error) {
  console.error(`The build failed: ${error.message}`);
  process.exitCode = 1;
}
