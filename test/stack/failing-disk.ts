import { execFileSync } from "node:child_process";
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { scratchFolder } from "../support/process.ts";

const SOURCE = fileURLToPath(new URL("failing-disk.c", import.meta.url));

/** Makes system calls fail under a folder, for a process that is started with `env`. See failing-disk.c. */
export function failingDisk(folder) {
  const scratch = scratchFolder();
  const [library, order, struck] = ["failing-disk.so", "order", "struck"].map((name) => join(scratch.path, name));
  execFileSync("cc", ["-shared", "-fPIC", "-o", library, SOURCE]);
  return {
    env: { LD_PRELOAD: library, FAILING_FOLDER: folder, FAILING_ORDER: order, FAILING_STRUCK: struck },
    /** Resolves once a call has failed, with what lifts the fault. */
    async strike({ calls, errno = "", percent, path = "/" }) {
      rmSync(struck, { force: true });
      writeFileSync(`${order}.new`, `${calls} ${constants.errno[errno] ?? 0} ${percent} ${path}`);
      renameSync(`${order}.new`, order);
      const message = `no call on ${path} failed`;
      await expect.poll(() => existsSync(struck), { timeout: 120_000, interval: 5, message }).toBe(true);
      return () => rmSync(order);
    },
    remove: scratch.remove,
  };
}
