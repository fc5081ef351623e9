import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { REFUNDS } from "./support/process.ts";
import { runHeadwater, startService } from "./support/service.ts";

let service: Awaited<ReturnType<typeof startService>>;
let runId = "";
const folder = mkdtempSync(join(tmpdir(), "headwater-slices-"));

beforeAll(async () => {
  service = await startService();
  [runId] = (await service.importFile("refunds.json", readFileSync(REFUNDS))).runIds;
  return async () => {
    await service.stop();
    rmSync(folder, { recursive: true });
  };
});

const ofFile = (...args) => runHeadwater(["slice", REFUNDS, "--run", "0", ...args]);

test("a query gives the same slice as flags, as a YAML file, and through the server", async () => {
  writeFileSync(join(folder, "query.yaml"), "kind: [tool, input]\nround: 1\n");
  const flags = ["--kind", "tool", "--kind", "input", "--round", "1", "--json"];
  const answers = await Promise.all([
    ofFile(...flags),
    ofFile("--query", join(folder, "query.yaml"), "--json"),
    runHeadwater(["slice", runId, "--url", service.url, ...flags]),
  ]);
  const [first, ...others] = answers.map(({ stdout }) => JSON.parse(stdout).events.map(({ id, kind }) => [id, kind]));
  expect(new Set(first.map(([, kind]) => kind))).toEqual(new Set(["tool", "input"]));
  expect(others).toEqual([first, first]);
});

test("an export is the same from the command and the API", async () => {
  const { stdout } = await ofFile("--format", "graphml");
  expect(stdout).toContain("<edge ");
  expect(await (await service.fetch(`/api/v1/runs/${runId}/slice/graphml`)).text()).toBe(stdout);
});

test("a what-if says that nothing was replayed", async () => {
  const { stdout } = await ofFile("--without", "2");
  expect(stdout).toMatch(/would be affected without step 2[\s\S]*Nothing was replayed[\s\S]*would not occur/);
});

test.each([
  [["--kind", "tol"], /--kind takes .*tool/],
  [["--since", "2h"], /no real times/],
])("%j is refused in words", async (args, message) => {
  expect(await ofFile(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
