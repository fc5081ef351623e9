// Installs and builds whatever is missing or stale. It runs before any package is there, so it imports none.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOfInputs, readJson, root, stampFile } from "./inputs.mjs";

/** Set while this script installs: that install ends in `prepare`, which is this script again. */
const INSTALLING = "HEADWATER_INSTALLING";

function requireNode() {
  const least = readJson("package.json").engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(least, "en", { numeric: true }) >= 0) return;
  console.error(`Headwater needs Node ${least} or later, and this is Node ${process.versions.node}.`);
  process.exit(1);
}

/** `npm start` goes on with `exec`, so that a signal to npm reaches the server and does not stop at a shell. */
function requireServerPlatform() {
  if (process.platform !== "win32" || process.env.npm_lifecycle_event !== "start") return;
  console.error("The embedded ClickHouse has no build for Windows. Run `npm start` in WSL.");
  process.exit(1);
}

function isInstalled() {
  return Object.entries(readJson("package-lock.json").packages).every(([path, locked]) => {
    if (!path.includes("node_modules/") || locked.optional || locked.devOptional) return true;
    if (!existsSync(join(root, path, "package.json"))) return false;
    return locked.link || readJson(path, "package.json").version === locked.version;
  });
}

function isBuilt() {
  return existsSync(stampFile) && readFileSync(stampFile, "utf8") === digestOfInputs();
}

/** All output goes to stderr, since stdout belongs to whatever called us, such as `npm pack --json`. */
function run(message, command, args, options) {
  console.error(message);
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

function install() {
  // An outer npm passes its own settings down, and these would send the packages elsewhere or leave some out.
  const outer = /^npm_config_(global|location|prefix|dry_run|json|workspaces?|omit)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !outer.test(name)));
  // Through a shell, because npm is a .cmd file on Windows.
  run("Installing Headwater's dependencies…", "npm ci --include=dev", [], {
    shell: true,
    env: { ...env, [INSTALLING]: "1" },
  });
}

if (!process.env[INSTALLING]) {
  requireNode();
  requireServerPlatform();
  if (!isInstalled()) install();
  if (!isBuilt()) run("Building Headwater…", process.execPath, [join(root, "scripts", "build.mjs")]);
}
