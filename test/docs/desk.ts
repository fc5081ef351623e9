import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, vi } from "vitest";
import { HEADWATER, ROOT, scratchFolder } from "../support/process.ts";
import { startService } from "../support/service.ts";
import { follow, type Reader } from "./follow.ts";
import { blocksFor } from "./pages.ts";

/** Makes the sample runs as README.md says to, and gives the id of the failed refund. */
export async function addSamples(url: string, packageFolder = ROOT, path: string[] = []): Promise<string> {
  await follow(blocksFor("README.md", "test/docs/desk.ts"), { url, cwd: packageFolder, path });
  const listed = async () => (await (await fetch(`${url}/api/v1/runs`)).json()).runs;
  const statuses = async () => (await listed()).map(({ status }) => status).sort();
  // On a busy machine the list may be behind.
  await vi.waitFor(
    async () => expect(await statuses()).toEqual([...Array(5).fill("completed"), "failed", "failed"]),
    30_000,
  );
  return (await listed()).find(({ name }) => name === "ticket 4812").id;
}

/** For one test file: a server, and a folder in which the built command and library count as installed. */
export function useDesk() {
  const scratch = scratchFolder();
  const modules = join(scratch.path, "node_modules");
  const bin = join(modules, ".bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync(HEADWATER, join(bin, "headwater"));
  symlinkSync(ROOT, join(modules, "headwater"));

  const desk = {
    modules,
    service: undefined as Awaited<ReturnType<typeof startService>>,
    /** Each name has a folder of its own. */
    reader: (name: string): Reader => ({ url: desk.service.url, cwd: join(scratch.path, name), path: [bin] }),
  };
  beforeAll(async () => {
    desk.service = await startService();
  });
  afterAll(async () => {
    await desk.service?.stop();
    scratch.remove();
  });
  return desk;
}
