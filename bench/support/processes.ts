// Starting servers, and reading what they use from /proc. Linux only.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";

const TICKS_A_SECOND = 100;
const proc = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, "utf8");

export const childrenOf = (pid: number): number[] =>
  proc(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);

/** The server analyses in child processes, so each figure is of the process and its children. */
const withChildren = (pid: number, figureOf: (pid: number) => number): number =>
  [pid, ...childrenOf(pid)].reduce((sum, one) => sum + figureOf(one), 0);

export function cpuSecondsOf(pid: number): number {
  return withChildren(pid, (one) => {
    const [user, system, ofEndedUser, ofEndedSystem] = proc(one, "stat")
      .split(") ")[1]
      .split(" ")
      .slice(11)
      .map(Number);
    return (user + system + ofEndedUser + ofEndedSystem) / TICKS_A_SECOND;
  });
}

const mibOf = (pid: number, field: string): number =>
  withChildren(pid, (one) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(proc(one, "status"))?.[1] ?? 0) / 1024);

export const peakMibOf = (pid: number): number => mibOf(pid, "VmHWM");
export const residentMibOf = (pid: number): number => mibOf(pid, "VmRSS");

export function childNamed(pid: number, name: string): number {
  return childrenOf(pid).find((child) => proc(child, "comm").startsWith(name)) as number;
}

export interface Handle {
  pid: number;
  stop(): Promise<void>;
}

export function handleOf(child: ChildProcess): Handle {
  const ended = once(child, "close");
  return {
    pid: child.pid as number,
    async stop() {
      child.kill();
      await ended;
    },
  };
}

export interface Started extends Handle {
  /** What the pattern's groups matched. */
  said: string[];
}

/** Runs Node until it prints that it is ready. The user's own Headwater settings do not reach it. */
export async function start(args: string[], ready: RegExp, settings: Record<string, string> = {}): Promise<Started> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("HEADWATER_"));
  const env = { ...Object.fromEntries(inherited), ...settings };
  const child: ChildProcess = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const handle = handleOf(child);
  const said = await new Promise<string[]>((resolve, reject) => {
    let output = "";
    child.stdout?.on("data", (text) => {
      output += text;
      const match = ready.exec(output);
      if (match) resolve(match.slice(1));
    });
    child.once("close", () => reject(new Error(`${args.join(" ")} ended before it was ready.`)));
  });
  return { ...handle, said };
}
