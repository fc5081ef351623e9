import { spawn } from "node:child_process";
import { once } from "node:events";
import { build } from "esbuild";
import { onTestFinished } from "vitest";
import { ROOT } from "./process.ts";

/** Runs a script in a process of its own, with `hw` made from `options`. `under` is a command that starts Node. */
export async function runAgent(options, script, { flags = [], under = [] } = {}) {
  const start = `import { headwater } from "./sdk/src/index.ts"; const hw = headwater(${JSON.stringify({ service: "agent", ...options })});`;
  const { outputFiles } = await build({
    stdin: { contents: start + script, resolveDir: ROOT },
    bundle: true,
    format: "esm",
    platform: "node",
    external: ["@opentelemetry/*"],
    write: false,
  });
  const [command, ...args] = [...under, process.execPath, ...flags, "--input-type=module"];
  const child = spawn(command, args, { cwd: ROOT, env: {} });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.end(outputFiles[0].text);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  const [code, signal] = await once(child, "close");
  return { code, signal, ...output };
}
