import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const HEADWATER = fileURLToPath(new URL("../../dist/headwater.js", import.meta.url));

/** The user's own Headwater and OpenTelemetry settings must not reach a test. */
function cleanEnvironment(extra = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(HEADWATER|OTEL)_/.test(name));
  return { ...Object.fromEntries(inherited), ...extra };
}

export function launch(args, env, command = HEADWATER) {
  const child = spawn(process.execPath, [command, ...args], {
    env: cleanEnvironment(env),
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  return { child, output, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
}

/** Runs the built command to its end. Gives `{ status, stdout, stderr }`. */
export function runHeadwater(args, { env = {} } = {}) {
  return launch(args, env).ended;
}

export const newDataDir = () => mkdtempSync(join(tmpdir(), "headwater-test-"));

/** Starts the built `headwater serve` on a free port, with a temporary data directory. Call `stop()` when done. */
export async function startService({ args = [], env = {}, command = HEADWATER, dataDir = newDataDir() } = {}) {
  let running: ReturnType<typeof launch>;
  const service = {
    url: "",
    dataDir,
    grpcUrl: () => /gRPC is at (\S+)/.exec(running.output.stdout)?.[1],
    stderr: () => running.output.stderr,

    /** Starts again, on the same data and a new port, after `kill()`. */
    async start() {
      running = launch(["serve", "--port", "0", "--data", dataDir, ...args], env, command);
      const { child, output, ended } = running;
      service.url = await new Promise((resolve, reject) => {
        child.stdout.on("data", () => {
          const address = /ready at (http:\/\/\S+:\d+)\D/.exec(output.stdout);
          if (address) resolve(address[1]);
        });
        ended.then(({ status, stderr }) => reject(new Error(`headwater serve ended with ${status}: ${stderr}`)));
      });
    },

    pid: () => running.child.pid,
    signal: (name) => running.child.kill(name),

    /** Ends the process and keeps its data. Gives `{ status, stdout, stderr }`. */
    kill(signal = "SIGKILL") {
      running.child.kill(signal);
      return running.ended;
    },

    async stop() {
      await service.kill();
      rmSync(dataDir, { recursive: true, force: true });
    },

    fetch: (path, init = {}) => fetch(service.url + path, init),

    /** The JSON of a request that must succeed. */
    async json(path, init = {}) {
      const response = await service.fetch(path, init);
      if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
      return response.json();
    },

    importFile: (name, body) =>
      service.json(`/api/v1/import?name=${encodeURIComponent(name)}`, { method: "POST", body }),
  };
  await service.start();
  return service;
}
