import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const START_MS = 240_000;

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export const temporaryFolder = (name) => mkdtempSync(join(tmpdir(), `headwater-${name}-`));

function answers(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Starts a server that keeps its data in `folder`. After `kill()`, `start()` brings it back on the same port. */
export async function startDaemon({ command, args, port, folder }) {
  let child;
  let ended;
  let output = "";
  const killNow = () => child.kill("SIGKILL");
  const daemon = {
    folder,
    output: () => output,
    async start() {
      child = spawn(command, args, { cwd: folder, stdio: ["ignore", "pipe", "pipe"] });
      ended = once(child, "close");
      process.once("exit", killNow);
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => {
          output = (output + text).slice(-20_000);
        });
      }
      for (const deadline = Date.now() + START_MS; !(await answers(port)); await sleep(100)) {
        if (child.exitCode !== null || Date.now() > deadline) throw new Error(`${command} did not start: ${output}`);
      }
    },
    pid: () => child.pid,
    ended: () => ended,
    signal: (name) => child.kill(name),
    async kill() {
      process.off("exit", killNow);
      killNow();
      await ended;
    },
    async stop() {
      await daemon.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  await daemon.start();
  return daemon;
}
