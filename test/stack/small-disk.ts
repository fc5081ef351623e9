import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./daemon.mjs";

/** Less than Headwater keeps spare. The last byte is not taken: see docs/storage.md for what that does to the engine. */
const LEFT_BYTES = 32 * 2 ** 20;

/**
 * A folder that can be made full without filling a real disk: a tmpfs of its own. Where mounting is not allowed, it
 * has no `kind`, and cannot be filled. FAULTS_DISK=prlimit limits the size of the process's files instead, which shows
 * a fault of the engine that docs/storage.md describes.
 */
export function smallDisk() {
  const root = temporaryFolder("disk");
  const mount = () => spawnSync("mount", ["-t", "tmpfs", "-o", "size=320m", "tmpfs", root]).status === 0;
  const limited = process.env.FAULTS_DISK === "prlimit";
  const mounted = !limited && mount();
  if (!limited && !mounted) console.warn("A tmpfs cannot be mounted here, so a full disk is not tested.");
  const [folder, filler] = [join(root, "data"), join(root, "filler")];
  mkdirSync(folder);
  const limit = (pid, bytes) => execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`]);
  return {
    folder,
    kind: (mounted && "tmpfs") || (limited && "prlimit"),
    /** Call it again to take the room that merges have freed since. */
    fill(pid) {
      if (!mounted) return limit(pid, 0);
      const { bavail, bsize } = statfsSync(root);
      appendFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - LEFT_BYTES)));
    },
    free: (pid) => (mounted ? rmSync(filler) : limit(pid, "unlimited")),
    remove() {
      if (mounted) execFileSync("umount", ["--lazy", root]);
      rmSync(root, { recursive: true, force: true });
    },
  };
}
