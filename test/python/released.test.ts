import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { expectSpoolDelivered, RELEASES } from "../released/releases.ts";
import { run } from "../support/process.ts";
import { startService } from "../support/service.ts";
import { PYTHON, runPython } from "./agents.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

test.each(RELEASES)("the spool of $version is delivered", async ({ version, path }) => {
  const spool = join(service.dataDir, version);
  const deliver = () => runPython({ HEADWATER_URL: service.url, HEADWATER_SPOOL: spool }, "");
  await expectSpoolDelivered(path("spool-python"), spool, service, deliver);
});

test.each(RELEASES)("the second verifier accepts the bundles of $version", async ({ path, read }) => {
  const { key } = JSON.parse(JSON.parse(read("checkpoint.json")).statement);
  const verifier = join(import.meta.dirname, "verify_bundle.py");
  expect((await run(PYTHON, [verifier, key, path("bundle.json"), path("bundle.html")])).stdout).toBe("ok\nok\n");
});
