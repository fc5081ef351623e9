import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./daemon.mjs";

/**
 * A folder that can be made full for the process that uses it, without filling a real disk. It is a tmpfs of its own
 * where mounting is allowed. Elsewhere, or with FAULTS_DISK=prlimit, the process may for a while write no byte to a file.
 */
export function smallDisk() {
  const root = temporaryFolder("disk");
  const mount = () => spawnSync("mount", ["-t", "tmpfs", "-o", "size=256m", "tmpfs", root]).status === 0;
  const mounted = process.env.FAULTS_DISK !== "prlimit" && mount();
  const [folder, filler] = [join(root, "data"), join(root, "filler")];
  mkdirSync(folder);
  const limit = (pid, bytes) => execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`]);
  return {
    folder,
    kind: mounted ? "tmpfs" : "prlimit",
    /** Call it again to take the room that merges have freed since. */
    fill(pid) {
      if (!mounted) return limit(pid, 0);
      const { bavail, bsize } = statfsSync(root);
      try {
        appendFileSync(filler, Buffer.alloc(bavail * bsize));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
    free: (pid) => (mounted ? rmSync(filler) : limit(pid, "unlimited")),
    remove() {
      if (mounted) execFileSync("umount", ["--lazy", root]);
      rmSync(root, { recursive: true, force: true });
    },
  };
}
