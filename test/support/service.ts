import { rmSync } from "node:fs";
import { HEADWATER, scratchFolder, start, startServing } from "./process.ts";

export const launch = (args, env, command = HEADWATER) => start(process.execPath, [command, ...args], { env });

/** Runs the built command to its end. Gives `{ status, stdout, stderr }`. */
export function runHeadwater(args, { env = {} } = {}) {
  return launch(args, env).ended;
}

export const newDataDir = () => scratchFolder().path;

/** Starts the built `headwater serve` on a free port, with a temporary data directory. Call `stop()` when done. */
export async function startService({ args = [], env = {}, command = HEADWATER, dataDir = newDataDir() } = {}) {
  let running: Awaited<ReturnType<typeof startServing>>;
  const service = {
    url: "",
    dataDir,
    grpcUrl: () => /gRPC is at (\S+)/.exec(running.output.stdout)?.[1],
    stderr: () => running.output.stderr,

    /** Starts again, on the same data and a new port, after `kill()`. */
    async start() {
      const serve = [command, "serve", "--port", "0", "--data", dataDir, ...args];
      running = await startServing(process.execPath, serve, { env });
      service.url = running.url;
    },

    pid: () => running.child.pid,
    signal: (name) => running.child.kill(name),

    /** Ends the process and keeps its data. Gives `{ status, stdout, stderr }`. */
    kill: (signal = "SIGKILL") => running.stop(signal),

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
