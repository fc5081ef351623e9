import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { awkwardRun, withSortedKeys } from "../support/bundles.ts";
import { FIRST_KEY, resigned, SAMPLE } from "../support/sample-bundle.ts";
import { startService } from "../support/service.ts";
import { sendSpans } from "../support/spans.ts";
import { inventTrace, stampedSample, testAuthority } from "../support/time-stamps.ts";
import { PYTHON } from "./agents.ts";

const VERIFIER = fileURLToPath(new URL("verify_bundle.py", import.meta.url));

let service: Awaited<ReturnType<typeof startService>>;
let [json, page, key] = ["", "", ""];
beforeAll(async () => {
  service = await startService();
  const bundle = async (format) => (await service.fetch(`/api/v1/runs/awkward/bundle?format=${format}`)).text();
  await sendSpans(service, awkwardRun("awkward"));
  page = await bundle("html");
  key = JSON.parse(await bundle("json")).key;
  await service.json("/api/v1/audit/rotate", { method: "POST" });
  json = await bundle("json");
});
afterAll(() => service.stop());

function verdicts(pinned, texts, env = {}) {
  const files = texts.map((_, at) => join(service.dataDir, `bundle-${at}`));
  for (const [at, file] of files.entries()) writeFileSync(file, texts[at]);
  const { stdout, stderr } = spawnSync(PYTHON, [VERIFIER, pinned, ...files], {
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
  expect(stderr).toBe("");
  return stdout.trim().split("\n");
}

test("it accepts real bundles, however they are laid out", () => {
  for (const awkward of ["1e-7", "1.5e+300", "123456789012345678901234567890", "\u{1f600}", "half \ufffd"])
    expect(JSON.stringify(JSON.parse(json).report)).toContain(awkward);
  const texts = [json, page, `\ufeff${withSortedKeys(json)}`, page.trim().replaceAll("\n", "\r\n")];
  expect(verdicts(key, texts)).toEqual(["ok", "ok", "ok", "ok"]);
});

test("it rejects altered ones", () => {
  const altered = [
    json.replace("412.5", "912.5"),
    json.replace('"about": {', '"about": {"run": "other",'),
    json.replace('"value": 0.1', '"value": 0.10000000000000000001'),
    page.replace("412.5", "912.5"),
  ];
  expect(verdicts(key, altered)).toEqual([
    "a section's hash",
    "a key is there twice",
    "the number 0.10000000000000000001",
    "the page",
  ]);
  expect(verdicts(FIRST_KEY, [json])).toEqual(["not pinned"]);
});

test("it takes erased and expired records, and does not take the signer's word for the rest", () => {
  const texts = [
    SAMPLE,
    resigned(({ traces }) => Object.assign(traces[0].entries[0].records[0], { content: "{}" })),
    resigned(({ traces }) => traces[0].entries[0].records.pop()),
    resigned(({ traces }) => traces[0].entries.shift()),
    resigned(({ keys }) => keys.splice(1, 1)),
    resigned(({ keys }) => keys.pop()),
  ];
  const reasons = [
    "a record's hash",
    "a seal's root",
    "a missing seal",
    "the chain of keys",
    "a handover that was not accepted",
  ];
  expect(verdicts(FIRST_KEY, texts)).toEqual(["ok", ...reasons]);
});

test("it follows a time stamp from the seals to the authority's root", () => {
  const authority = testAuthority(service.dataDir);
  const texts = [
    stampedSample(authority),
    stampedSample(authority, ([stamp]) => stamp.seals[0].path.reverse()),
    stampedSample(authority, ([first, second]) => Object.assign(first, { token: second.token })),
    stampedSample(authority, (_, contents) => inventTrace(contents, 6)),
  ];
  const [good, ...bad] = verdicts(FIRST_KEY, texts, { TSA_ROOT: authority.file("root.pem") });
  const stated = JSON.parse(texts[0]).stamps.map(({ time }) => Date.parse(time) - 1000);
  expect(good.split(" ").slice(1).map(Date.parse)).toEqual(stated);
  expect(bad).toEqual(["a stamp's path", "a stamp's token", "two seals at a stamped place"]);
});
