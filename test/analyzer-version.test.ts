// Stored summaries and exported bundles rely on one version of the analyzer always giving the same answers.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { ANALYZER_VERSION, analyze, bundleReport } from "@headwater/analyzer";
import { sha256 } from "@headwater/audit";
import { canonicalJson } from "@headwater/model";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { runsIn } from "./support/round-trip.ts";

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

const ADVICE =
  "The answers have changed. If this version of the analyzer was released, raise ANALYZER_VERSION in " +
  "analyzer/src/analysis.ts, or its bundles will fail to verify and its summaries will not be rebuilt. Then run vitest -u";

const digestOf = (value) => sha256(canonicalJson(JSON.parse(JSON.stringify(value)))).slice(0, 12);

/** The gist in words, and a digest of each whole answer, so that no change goes unseen. */
function answersOn({ id, records }) {
  const bundled = bundleReport(
    id,
    records,
    { maxEvents: 1000, silenceMs: 1e9, policies: [JSON.stringify(POLICY)] },
    null,
  );
  const [asItIs, asFailed] = [false, true].map((failed) => analyze(id, records, { failed, listPrices: false }));
  const { events, edges, effects, findings, gaps } = analyze(id, records, {
    policies: [POLICY],
    listPrices: false,
  }).report();
  const step = (id) => events.find((event) => event.id === id)?.step ?? id;
  const causesOf = ({ id }) => edges.filter(({ to }) => to === id).map(({ from, kind }) => `${kind} ${step(from)}`);
  const { name, status, headline, counts, usage } = asItIs.summary();
  return {
    name,
    status,
    headline,
    counts,
    usage,
    steps: events
      .filter(({ step }) => step)
      .map((one) => `${one.step} ${one.name}, ${one.status} <- ${causesOf(one).join(", ")}`.trim()),
    arguments: effects.flatMap(({ tool, arguments: all }) =>
      all.map(({ path, grounding, origin }) => `${tool} ${path} ${grounding} ${step(origin) ?? ""}`.trim()),
    ),
    findings: findings.map(({ rule, message }) => `${rule}: ${message}`),
    gaps: gaps.map(({ message }) => message),
    hadItFailed: asFailed.summary().headline,
    digests: {
      bundle: digestOf(bundled.report),
      reports: digestOf([asItIs.report(), asFailed.report()]),
      storedRows: digestOf([asItIs, asFailed].map((analysis) => [analysis.summary(), analysis.facts()])),
    },
  };
}

test.each(FILES)("the answers on %s change only with ANALYZER_VERSION", async (file) => {
  const runs = runsIn("run", readFileSync(new URL(file, import.meta.url))).map(answersOn);
  const text = stringify({ analyzerVersion: ANALYZER_VERSION, runs }, { lineWidth: 0 });
  await expect(text, ADVICE).toMatchFileSnapshot(`answers/${basename(file)}.yaml`);
});
