import { type ChildProcess, spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { InputError, LimitError, NotFoundError } from "@headwater/model";

export interface Caps {
  /** Resident memory, in the JavaScript heap or outside it. */
  memoryBytes: number;
  /** Processor time for one call. By the clock, a busy machine would fail calls that are within it. */
  seconds: number;
}
export type Cap = keyof Caps;

export class OverCapError extends Error {
  constructor(readonly cap: Cap) {
    super(`A call has passed its cap on ${cap}.`);
  }
}

export interface ProcessOptions {
  /** The built file whose exports are called. */
  module: string;
  caps: Caps;
  /** It ends when it has been idle for so long. */
  idleMs: number;
  /** When the cores are busy, other work goes first. */
  givesWay?: boolean;
}

export type Setup = ProcessOptions & { server: number };
export type Request = { name: string; task: unknown; lengths: number[] };
export type Response = { result: unknown } | { name: string; message: string; frames: string };

/** Synchronous functions. `input` is for bulk, which reaches the process without being copied in this one. */
export type Exports = Record<string, (task: never, input: Uint8Array[]) => unknown>;

interface Call extends Omit<Request, "lengths"> {
  input: Uint8Array[];
  resolve(result: never): void;
  reject(error: unknown): void;
}

const MIB = 2 ** 20;
/** What Node itself takes, with the young generation. */
const NODE_BYTES = 96 * MIB;
/** The rest of the environment may hold secrets. */
const INHERITED = ["LANG", "LC_ALL", "LD_LIBRARY_PATH", "TZ"];
/** How V8 ends when its heap is full. */
const OUT_OF_HEAP = ["SIGABRT", "SIGTRAP"];
const REFUSALS = [InputError, LimitError, NotFoundError];

/** A child process that takes calls in order. It starts on first use, and is replaced if it dies. */
export class CappedProcess<Module extends Exports> {
  /** Sent, and not yet answered. The first is under way. */
  readonly #calls: Call[] = [];
  #child: ChildProcess | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  closed = false;

  constructor(readonly options: ProcessOptions) {}

  get isRunning(): boolean {
    return this.#child !== undefined;
  }

  /** It throws the function's own `InputError`, an `OverCapError`, or an error that quotes nothing of the task. */
  call<Name extends keyof Module & string>(
    name: Name,
    task: Parameters<Module[Name]>[0],
    input: Uint8Array[] = [],
  ): Promise<ReturnType<Module[Name]>> {
    return new Promise((resolve, reject) => this.#send({ name, task, input, resolve, reject }));
  }

  async close(): Promise<void> {
    this.closed = true;
    const child = this.#child;
    if (child) await new Promise((ended) => child.once("close", ended).kill("SIGKILL"));
  }

  #send(call: Call): void {
    const { name, task, input } = call;
    try {
      if (this.closed) throw new Error("The server is shutting down.");
      this.#child ??= this.#start();
      this.#child.send({ name, task, lengths: input.map(({ length }) => length) } satisfies Request);
      for (const bytes of input) this.#child.stdin?.write(bytes);
      this.#calls.push(call);
      clearTimeout(this.#idleTimer);
    } catch (error) {
      call.reject(error);
    }
  }

  #start(): ChildProcess {
    const child = spawnChild(this.options);
    let passed = "";
    let isUsed = false;
    // Every failure to start or to write is followed by "close".
    for (const emitter of [child, child.stdin]) emitter?.on("error", () => {});
    child.stdout?.on("data", (cap) => (passed += cap));
    child.on("message", (response: Response) => {
      isUsed = true;
      const call = this.#calls.shift();
      if ("result" in response) call?.resolve(response.result as never);
      else call?.reject(errorOf(response));
      if (this.#calls.length === 0) this.#idleTimer = setTimeout(() => child.kill("SIGKILL"), this.options.idleMs);
    });
    child.on("close", (status, signal) => {
      this.#child = undefined;
      clearTimeout(this.#idleTimer);
      const calls = this.#calls.splice(0);
      // What earlier calls left in memory may have been the cause, so the call gets a fresh process before it is blamed.
      if (passed === "seconds") calls.shift()?.reject(new OverCapError(passed));
      else if (!isUsed && !this.closed) {
        const isFull = passed === "memoryBytes" || OUT_OF_HEAP.includes(`${signal}`);
        const crash = new Error(`A child process ended with ${signal ?? `status ${status}`}.`);
        calls.shift()?.reject(isFull ? new OverCapError("memoryBytes") : crash);
      }
      for (const call of calls) this.#send(call);
    });
    return child;
  }
}

function spawnChild(options: ProcessOptions): ChildProcess {
  // Below the cap, so that garbage is collected before it counts against a call.
  const heapMib = Math.floor((0.8 * (options.caps.memoryBytes - NODE_BYTES)) / MIB);
  const setup: Setup = { ...options, server: process.pid };
  const node = [process.execPath, `--max-old-space-size=${heapMib}`, join(dirname(options.module), "child.js")];
  // A core dump, or what Node prints as it dies, would hold text that no erasure reaches.
  return spawn("/bin/sh", ["-c", 'ulimit -c 0 && exec "$@"', "sh", ...node, JSON.stringify(setup)], {
    stdio: ["pipe", "pipe", "ignore", "ipc"],
    serialization: "advanced",
    env: Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
    // Ctrl-C in a terminal then reaches only the server.
    detached: true,
  });
}

/** A fault gets logged, and its message may quote the task. So only its kind and place are kept. */
function errorOf({ name, message, frames }: Exclude<Response, { result: unknown }>): Error {
  const Refusal = REFUSALS.find((kind) => new kind().name === name);
  if (Refusal) return new Refusal(message);
  const fault = new Error(`A child process threw ${name}.`);
  fault.stack = fault.message + frames;
  return fault;
}
