import { execFile } from "node:child_process";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { oneLine } from "@headwater/model";

const TIME_LIMIT_MS = 60_000;

/** Runs each example agent in a process of its own, and gives the ids of the runs that they made. */
export async function runSamples(examplesDir: string, url: string): Promise<string[]> {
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
