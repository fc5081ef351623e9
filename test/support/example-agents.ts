import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { Admission, otlpHttpHandler } from "@headwater/collector";
import { DEFAULT_LIMITS } from "@headwater/model";
import { ROOT, run } from "./process.ts";

/** Runs a built example against a bare collector. Gives what it sent, and the runs whose links it printed. */
export async function runExample(name: string, env = {}) {
  const records = [];
  const accept = async (batch) => records.push(...batch);
  const server = createServer(
    otlpHttpHandler({ signal: "traces", limits: DEFAULT_LIMITS, admission: new Admission(DEFAULT_LIMITS), accept }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const script = join(ROOT, "dist/examples", `${name}.js`);
  const { status, stdout, stderr } = await run(process.execPath, [script], { env: { HEADWATER_URL: url, ...env } });
  server.close();
  if (status !== 0) throw new Error(`${name} ended with ${status}: ${stderr}`);
  return { records, runIds: stdout.trim().replaceAll(`${url}/runs/`, "").split("\n") };
}
