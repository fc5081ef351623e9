import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { onTestFinished } from "vitest";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs a script in a process of its own, with `hw` made from `options`. `under` is a command that starts Node. */
export async function runAgent(options, script, { flags = [], under = [] } = {}) {
  const start = `import { headwater } from "./sdk/src/index.ts"; const hw = headwater(${JSON.stringify({ service: "agent", ...options })});`;
  const { outputFiles } = await build({
    stdin: { contents: start + script, resolveDir: root },
    bundle: true,
    format: "esm",
    platform: "node",
    external: ["@opentelemetry/*"],
    write: false,
  });
  const [command, ...args] = [...under, process.execPath, ...flags, "--input-type=module"];
  const child = spawn(command, args, { cwd: root, env: {} });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.end(outputFiles[0].text);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  const [code, signal] = await once(child, "close");
  return { code, signal, ...output };
}

/** The records that the service stores for a run. */
export async function storedRecords(service, id) {
  const { events } = await service.json(`/api/v1/runs/${id}/report`);
  const details = await Promise.all(events.map((event) => service.json(`/api/v1/runs/${id}/events/${event.id}`)));
  return details.flatMap(({ records }) => records);
}
