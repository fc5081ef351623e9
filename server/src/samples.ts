import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { type Admission, otlpHttpHandler } from "@headwater/collector";
import { type Limits, oneLine, type TraceRecord } from "@headwater/model";
import { listen } from "./listener.ts";

const TIME_LIMIT_MS = 60_000;

/**
 * Runs the example agents, and gives the ids of the runs that they made. They send to a listener of their own,
 * since the server's may need a key, or take no OTLP.
 */
export async function runSamples(
  examplesDir: string,
  receiver: { limits: Limits; admission: Admission; accept(records: TraceRecord[]): Promise<unknown> },
): Promise<string[]> {
  // Only the examples are told the path, so no other user of this machine can write to the project.
  const path = `/${randomUUID()}`;
  // They are stored afterwards: an example waits only a few seconds for an answer, and a busy store may take longer.
  const sent: TraceRecord[] = [];
  const accept = async (records: TraceRecord[]): Promise<void> => void sent.push(...records);
  const handle = otlpHttpHandler({ signal: "traces", ...receiver, accept });
  const server = createServer((req, res) => {
    if (req.url === `${path}/v1/traces`) handle(req, res).catch(() => res.destroy());
    else res.writeHead(404).end();
  });
  try {
    const runIds = await runExamples(examplesDir, (await listen(server, "127.0.0.1", 0, "--port")) + path);
    await receiver.accept(sent);
    return runIds;
  } finally {
    server.close().closeAllConnections();
  }
}

async function runExamples(examplesDir: string, url: string): Promise<string[]> {
  // The user's own exporter settings must not send the samples elsewhere, or rename them.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(OTEL|HEADWATER)_/.test(name));
  const env = { ...Object.fromEntries(inherited), HEADWATER_URL: url };
  const prefix = `${url}/runs/`;
  const runIds: string[] = [];
  for (const name of (await readdir(examplesDir)).filter((file) => file.endsWith(".js")).sort()) {
    const { stdout } = await promisify(execFile)(process.execPath, [join(examplesDir, name)], {
      env,
      timeout: TIME_LIMIT_MS,
    }).catch((error) => {
      throw new Error(`The example ${name} failed: ${oneLine(error.stderr || error.message, 300)}`);
    });
    const links = stdout.split(/\s+/).filter((word) => word.startsWith(prefix));
    runIds.push(...links.map((link) => decodeURIComponent(link.slice(prefix.length))));
  }
  return runIds;
}
