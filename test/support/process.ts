import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { freePort } from "../stack/daemon.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const HEADWATER = join(ROOT, "dist", "headwater.js");
export const REFUNDS = join(ROOT, "test", "support", "fixtures", "refunds.json");

/** A user's shell: none of the settings of the npm that runs the tests, and none of the developer's for Headwater. */
const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(HEADWATER_|OTEL_|npm_(?!config_(registry|cache|userconfig)$)|(NODE_ENV|INIT_CWD|COLUMNS|NO_COLOR)$)/.test(
        name,
      ),
  ),
);
// On a busy machine, a list that follows a request may otherwise come before that request's analysis.
userEnv.HEADWATER_MAX_LIST_WAIT_SECONDS = "30";

export function start(command, args, { env = {}, cwd = ROOT, stdin = "ignore" } = {}) {
  const child = spawn(command, args, { cwd, env: { ...userEnv, ...env }, stdio: [stdin, "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = once(child, "close").then(([status]) => ({ status, ...output }));
  return { child, output, ended };
}

export const run = (command, args, options?) => start(command, args, options).ended;

/** Starts a `serve` command, and waits for its address. */
export async function startServing(command, args, options?) {
  const { child, output, ended } = start(command, args, options);
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", () => {
      const address = output.stdout.match(/ready at (http:\/\/\S+:\d+)\D/)?.[1];
      if (address) resolve(address);
    });
    ended.then(({ status, stderr }) => reject(new Error(`headwater serve ended with ${status}: ${stderr}`)));
  });
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return ended;
  };
  return { url, child, output, stop };
}

/** The address of a port that was ours a moment ago, and that nothing listens on. */
export async function closedUrl() {
  return `http://127.0.0.1:${await freePort()}`;
}

export function scratchFolder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "headwater-")));
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}

export const jsonLines = (text: string) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
