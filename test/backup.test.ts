import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runHeadwater, startService } from "./support/service.ts";

const root = mkdtempSync(join(tmpdir(), "headwater-backup-"));
const [backup, target] = [join(root, "backup"), join(root, "target")];
const [SECRET, OTHER] = ["s", "o"].map((letter) => letter.repeat(32));
const refusal = (text) => ({ status: 2, stderr: expect.stringContaining(text) });

beforeAll(async () => {
  const service = await startService({ env: { HEADWATER_SECRET: SECRET } });
  await service.kill("SIGTERM");
  const result = await runHeadwater(["backup", backup, "--data", service.dataDir]);
  await service.stop();
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining("not in the backup") });
  expect(result.stdout).toContain(service.dataDir);
});
afterAll(() => rmSync(root, { recursive: true }));

test("a backup makes no store where there is none", async () => {
  expect(await runHeadwater(["backup", join(root, "new"), "--data", target])).toMatchObject(refusal("no store in"));
  expect(existsSync(target)).toBe(false);
});

test("a damaged backup, or another store's secret, stops a restore before it writes", async () => {
  const [damaged, used] = [join(root, "damaged"), join(root, "used")];
  cpSync(backup, damaged, { recursive: true });
  truncateSync(join(damaged, "trace_keys.jsonl.gz"), 5);
  mkdirSync(used);
  writeFileSync(join(used, "secret"), OTHER);
  const results = await Promise.all([
    runHeadwater(["restore", damaged, "--data", target]),
    runHeadwater(["restore", backup, "--data", target], { env: { HEADWATER_SECRET: OTHER } }),
    runHeadwater(["restore", backup, "--data", used]),
  ]);
  expect(results).toMatchObject(["is damaged", "HEADWATER_SECRET is not", "of another store"].map(refusal));
  expect(existsSync(target)).toBe(false);
  expect(readdirSync(used)).toEqual(["secret"]);
});

test("a restore with no secret says what to set", async () => {
  const result = await runHeadwater(["restore", backup, "--data", join(root, "restored")]);
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining("Set HEADWATER_SECRET") });
});
