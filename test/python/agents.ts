import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const PYTHON = fileURLToPath(new URL("../../sdk/python/.venv/bin/python", import.meta.url));

/** Runs Python in a process of its own, with `hw` made from `env`. The code may be indented as a whole. */
export async function runPython(env, code, input = "") {
  const indent = /^\n( *)/.exec(code)?.[1] ?? "";
  const start = `import json, os, sys\nfrom headwater import Headwater\nhw = Headwater(service="python-agent")\n`;
  const child = spawn(PYTHON, ["-X", "utf8", "-c", start + code.replaceAll(`\n${indent}`, "\n")], { env });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.end(input);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const [status, signal] = await once(child, "close");
  return { status, signal, stdout: output.stdout.trim(), stderr: output.stderr };
}
