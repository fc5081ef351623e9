// What a finding or a verdict rests on is in the graph, so impact and what-if agree with blame.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { expect, test } from "vitest";
import { FAULTS, faultyRun } from "../bench/faults/faulty-run.ts";
import { disagreements } from "./support/agreement.ts";
import { ROOT } from "./support/process.ts";
import { realTraces } from "./support/real-traces.ts";

const filesIn = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);

function expectAgreement(files) {
  const results = files.flatMap(([name, bytes]) =>
    readTraceFile({ name, bytes }).batches.map(({ records }) => ({
      name,
      ...disagreements(analyze("run", records, { failed: true })),
    })),
  );
  expect(results.filter(({ missing }) => missing.length > 0)).toEqual([]);
  expect(results.some(({ checked }) => checked > 0)).toBe(true);
}

test("in the sample files", () => {
  expectAgreement(
    ["collector/fixtures", "test/support/fixtures", "test/browser/fixtures"].flatMap((folder) =>
      filesIn(join(ROOT, folder)),
    ),
  );
});

test("in runs with an injected fault", () => {
  const runs = FAULTS.flatMap((fault) => [1, 2, 3].map((seed) => faultyRun(seed, fault).messages));
  expectAgreement([["runs.json", Buffer.from(JSON.stringify(runs.map((messages) => ({ messages }))))]]);
});

test("in real runs", (context) => {
  const folders = ["atif", "chat", "claude-code", "codex", "jaeger", "langfuse", "otlp", "span-dumps"];
  expectAgreement(folders.flatMap((folder) => filesIn(realTraces(context, folder))));
});
