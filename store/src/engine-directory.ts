// The folder that the embedded engine keeps its files in, and whether it is fit for use.
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@headwater/model";

const LIMITS = "/proc/self/limits";

export function makeEngineDirectory(dataDir: string): string {
  const path = join(dataDir, "clickhouse");
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return realpathSync(path);
  } catch (error) {
    throw new InputError(`The data directory ${dataDir} cannot be used (${(error as Error).message}).`);
  }
}

/** The engine's lock dies with its process, but the file stays and its process id may be reused. Linux only. */
export function isHeldOpen(lockFile: string): boolean {
  try {
    const descriptors = `/proc/${/^PID: (\d+)/.exec(readFileSync(lockFile, "utf8"))?.[1]}/fd`;
    return readdirSync(descriptors).some((name) => linkTarget(join(descriptors, name)) === lockFile);
  } catch {
    return false;
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** The engine overlooks a write that such a limit refuses, and would report lost rows as stored. Linux only. */
export function checkNoFileSizeLimit(): void {
  if (!existsSync(LIMITS)) return;
  const [, bytes] = /^Max file size +(\d+)/m.exec(readFileSync(LIMITS, "utf8")) ?? [];
  if (bytes === undefined) return;
  throw new InputError(
    `This process may write no file over ${bytes} bytes, and under such a limit the embedded store can lose records. ` +
      "Lift it (ulimit -f unlimited), or use --clickhouse-url.",
  );
}
