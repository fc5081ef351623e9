// The files in deploy/ as their own tools render them, and their containers as plain processes.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { parseAllDocuments } from "yaml";
import { ROOT } from "../support/process.ts";

const TOOLS = join(ROOT, "node_modules/.cache/deploy-tools/bin");

/** Gives what a command prints. It gets no setting of the user's but the PATH. */
export async function output([command, ...args], env = {}) {
  const PATH = TOOLS + delimiter + process.env.PATH;
  const { stdout } = await promisify(execFile)(command, args, { cwd: ROOT, env: { PATH, ...env } }).catch((error) => {
    throw error.code === "ENOENT" ? new Error(`This test needs ${command}. .ci/run shows how to install it.`) : error;
  });
  return stdout;
}

/** `home` is an empty folder, so that neither tool finds a real engine or cluster. */
export function renderers(home) {
  const isolated = { HOME: home, DOCKER_HOST: `unix://${home}/none.sock`, KUBECONFIG: join(home, "none") };
  const helm = (...args) => output(["helm", ...args], isolated);
  const config = ["docker-compose", "--env-file", "/dev/null", "config", "--format", "json"];
  return {
    helm,
    compose: async (variables) => JSON.parse(await output(config, { ...isolated, ...variables })),
    chart: async (args) =>
      parseAllDocuments(await helm("template", "deploy/helm", ...args)).flatMap((one) => one.toJS() ?? []),
  };
}

const dockerfile = readFileSync(join(ROOT, "deploy/Dockerfile"), "utf8");

/** What a container has from its image. */
export const image = {
  env: Object.fromEntries(
    /^ENV (.*)/m
      .exec(dockerfile)[1]
      .split(" ")
      .map((pair) => pair.split("=")),
  ),
  healthCheck: JSON.parse(/^HEALTHCHECK .*\n +CMD (.*)/m.exec(dockerfile)[1]),
};

/** A copy of some JSON with each of the map's keys replaced, in one pass. */
export function swapped(value, swaps) {
  const pattern = new RegExp(Object.keys(swaps).join("|").replaceAll(".", "\\."), "g");
  return JSON.parse(JSON.stringify(value).replace(pattern, (found) => swaps[found]));
}
