// Stored summaries and exported bundles rely on one version of the analyzer always giving the same answers.
import { readFileSync } from "node:fs";
import { ANALYZER_VERSION, analyze, bundleReport } from "@headwater/analyzer";
import { sha256 } from "@headwater/audit";
import { canonicalJson } from "@headwater/model";
import { expect, test } from "vitest";
import { runsIn } from "./support/round-trip.ts";

const PINNED = { version: 7, answers: "812fc549368403dc" };

const FILES = [
  "anthropic-invoice.json",
  "atif-cleanup.json",
  "claude-code-session.jsonl",
  "codex-session.jsonl",
  "jaeger-refund.json",
  "langfuse-refund.json",
  "openai-refund.json",
  "otlp-logs.jsonl",
  "otlp-two-runs.jsonl",
].map((name) => `../collector/fixtures/${name}`);
FILES.push("support/fixtures/refunds.json", "browser/fixtures/ferry-booking.json");

const POLICY = { authority: ["book_*"], humanDecisions: [{ name: "any refund", when: { tool: ["refund_*"] } }] };

function answersOn(file) {
  return runsIn("run", readFileSync(new URL(file, import.meta.url))).map(({ id, records }) => [
    bundleReport(id, records, { maxEvents: 1000, silenceMs: 1e9, policies: [JSON.stringify(POLICY)] }, null).report,
    ...[false, true].map((failed) => analyze(id, records, { failed, listPrices: false }).report()),
  ]);
}

test("the answers on some fixed files change only with ANALYZER_VERSION", () => {
  const answers = sha256(canonicalJson(JSON.parse(JSON.stringify(FILES.map(answersOn))))).slice(0, 16);
  const advice =
    ANALYZER_VERSION === PINNED.version
      ? "The answers have changed. Raise ANALYZER_VERSION in analyzer/src/analysis.ts, or bundles that were " +
        "exported earlier will fail to verify. Then, or if only the files have changed, bring PINNED up to date"
      : "Bring PINNED in this file up to date";
  expect({ version: ANALYZER_VERSION, answers }, advice).toEqual(PINNED);
});
