// The entry point of a capped process. It calls what a module exports, while a second thread holds it to its caps.
import { closeSync, fstatSync, readdirSync, readSync, writeFileSync, writeSync } from "node:fs";
import { getPriority, setPriority } from "node:os";
import { pathToFileURL } from "node:url";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import type { Cap, Request, Response, Setup } from "./capped-process.ts";

const WATCH_MS = 10;
const GIVING_WAY = 10;
const IDLE = 0;
const [STDIN, STDOUT] = [0, 1];

if (isMainThread) serve(JSON.parse(process.argv[2]));
else watch(workerData.setup, workerData.currentCall);

function serve(setup: Setup): void {
  // A service manager signals every process of a service, and the server still needs this one while it stops.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  // If memory runs out all the same, Linux takes this process before the server.
  ifAllowed(() => writeFileSync("/proc/self/oom_score_adj", "1000"));
  // The embedded engine lets a child inherit some of what it has open, which would then outlast its deletion.
  ifAllowed(() => readdirSync("/dev/fd").map(Number).forEach(closeIfOnDisk));
  if (setup.givesWay) ifAllowed(() => setPriority(Math.max(getPriority(), GIVING_WAY)));

  const currentCall = new Int32Array(new SharedArrayBuffer(4));
  const announce = (call: number): void => {
    Atomics.store(currentCall, 0, call);
    Atomics.notify(currentCall, 0);
  };
  new Worker(new URL(import.meta.url), { workerData: { setup, currentCall } }).unref();

  const loading = import(pathToFileURL(setup.module).href);
  let last: Promise<unknown> = loading;
  let calls = 0;
  process.on("message", ({ name, task, lengths }: Request) => {
    last = last.then(async () => {
      const exported = await loading;
      announce(++calls);
      const response = responseOf(() => exported[name](task, lengths.map(readInput)));
      // It has left before the next call begins, so the server knows which call a process has died of.
      await new Promise((sent) => process.send?.(response, sent));
      announce(IDLE);
    });
  });
}

function closeIfOnDisk(descriptor: number): void {
  ifAllowed(() => {
    const stats = fstatSync(descriptor);
    if (stats.isFile() || stats.isDirectory()) closeSync(descriptor);
  });
}

function readInput(length: number): Uint8Array {
  const bytes = Buffer.allocUnsafe(length);
  for (let at = 0; at < length; ) {
    const read = readSync(STDIN, bytes, at, Math.min(length - at, 2 ** 30), null);
    if (read === 0) process.exit();
    at += read;
  }
  return bytes;
}

function responseOf(call: () => unknown): Response {
  try {
    return { result: call() };
  } catch (error) {
    const { name, message, stack = "" } = error as Error;
    return {
      name,
      message,
      frames: stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length) : "",
    };
  }
}

/** A call never yields, so only another thread can notice that it has passed a cap, or that the server is gone. */
function watch({ caps, server }: Setup, currentCall: Int32Array): void {
  const end = (cap?: Cap): void => {
    ifAllowed(() => cap && writeSync(STDOUT, cap));
    process.kill(process.pid, "SIGKILL");
  };
  for (;;) {
    Atomics.wait(currentCall, 0, IDLE);
    const [call, began] = [Atomics.load(currentCall, 0), process.cpuUsage()];
    while (call !== IDLE && Atomics.wait(currentCall, 0, call, WATCH_MS) === "timed-out") {
      const { user, system } = process.cpuUsage(began);
      if (process.ppid !== server) end();
      if (process.memoryUsage.rss() > caps.memoryBytes) end("memoryBytes");
      if (user + system > caps.seconds * 1e6) end("seconds");
    }
  }
}

function ifAllowed(act: () => unknown): void {
  try {
    act();
  } catch {
    // The work goes on without it.
  }
}
