// Installing Arize Phoenix, and running it so that it neither listens nor calls beyond loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Handle, handleOf } from "../support/processes.ts";

/** Before changing it, read what the new version binds and fetches, and check the launcher and settings against that. */
export const PHOENIX_VERSION = "20.26.1";
/** Phoenix leaves OpenTelemetry unpinned, and does not start with 1.46. Its `container` extra names these. */
const PACKAGES = [
  `arize-phoenix==${PHOENIX_VERSION}`,
  "opentelemetry-sdk==1.45.0",
  "opentelemetry-exporter-otlp==1.45.0",
];
const VENV = resolve(`node_modules/.cache/phoenix-${PHOENIX_VERSION}`);
const PYTHON = join(VENV, "bin/python");

const SETTINGS = {
  PHOENIX_HOST: "127.0.0.1",
  PHOENIX_GRPC_PORT: "0",
  PHOENIX_TELEMETRY_ENABLED: "false",
  PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
  PHOENIX_DISABLE_AGENT_ASSISTANT: "true",
  PHOENIX_ALLOWED_SANDBOX_PROVIDERS: "NONE",
  PHOENIX_ENABLE_MCP_SERVER: "false",
  PHOENIX_ENABLE_PROMETHEUS: "false",
};

export function installPhoenix(): void {
  const installed = join(VENV, "installed");
  if (existsSync(installed)) return;
  execFileSync("python3", ["-m", "venv", VENV], { stdio: "inherit" });
  const pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
  execFileSync(PYTHON, [...pip, ...PACKAGES], { stdio: "inherit" });
  writeFileSync(installed, "");
}

export const pythonVersion = (): string => execFileSync(PYTHON, ["--version"], { encoding: "utf8" }).trim();

/** The text of a GraphQL query, as Phoenix's own interface sends it. */
export function interfaceQuery(name: string): string {
  const [python] = readdirSync(join(VENV, "lib"));
  const assets = join(VENV, "lib", python, "site-packages/phoenix/server/static/assets");
  for (const file of readdirSync(assets).filter((asset) => asset.endsWith(".js"))) {
    const query = new RegExp(`query ${name}\\([^\`]+`).exec(readFileSync(join(assets, file), "utf8"));
    if (query) return query[0];
  }
  throw new Error(`Phoenix's interface has no query named ${name}.`);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** None of the user's environment reaches it, so neither do their own Phoenix settings. */
export async function startPhoenix(folder: string): Promise<Handle & { url: string }> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const child = spawn(PYTHON, [resolve("bench/peer/phoenix_on_loopback.py"), "serve"], {
    cwd: folder,
    env: { ...SETTINGS, HOME: folder, PHOENIX_WORKING_DIR: folder, PHOENIX_PORT: `${port}` },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const handle = handleOf(child);
  let complaints = "";
  child.stderr.on("data", (text) => {
    complaints += text;
  });
  while (!(await fetch(`${url}/readyz`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode)
      throw new Error(`Phoenix ended before it was ready.\n${complaints}`);
    await sleep(50);
  }
  return { ...handle, url };
}
