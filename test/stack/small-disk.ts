import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./daemon.mjs";

/**
 * A folder that can be made full without filling a real disk: a tmpfs of its own. Where mounting is not allowed, it
 * has no `kind`, and cannot be filled.
 */
export function smallDisk() {
  const root = temporaryFolder("disk");
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", "size=400m", "tmpfs", root]).status === 0;
  if (!mounted) console.warn("A tmpfs cannot be mounted here, so a full disk is not tested.");
  const [folder, filler] = [join(root, "data"), join(root, "filler")];
  mkdirSync(folder);
  return {
    folder,
    kind: mounted && "tmpfs",
    /** Call it again to take the room that merges have freed since. */
    fill(leftBytes) {
      const { bavail, bsize } = statfsSync(root);
      try {
        appendFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - leftBytes)));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
    free: () => rmSync(filler),
    remove() {
      if (mounted) execFileSync("umount", ["--lazy", root]);
      rmSync(root, { recursive: true, force: true });
    },
  };
}
