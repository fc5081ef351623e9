// What must hold once the faults are over.
import { expect, onTestFinished } from "vitest";
import { runHeadwater, startService } from "../../support/service.ts";
import { sendSpans, spanIdsOf } from "../../support/spans.ts";
import { chapter } from "../traffic.ts";

export const SEED = process.env.FAULTS_SEED ?? "1";

export const eventually = (read, message?) => expect.poll(read, { timeout: 180_000, interval: 500, message });
export const idsOf = (spans) => spans.map(({ spanId }) => spanId).sort();

export async function allRuns(service) {
  const runs = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await service.json(`/api/v1/runs?limit=500${cursor}`);
    runs.push(...page.runs.map(({ receivedAt: _, ...summary }) => summary));
    cursor = page.nextCursor ? `&cursor=${encodeURIComponent(page.nextCursor)}` : undefined;
  }
  return runs;
}

/** The list and each report are those of a server that had no fault, apart from the runs left out, and the seals verify. */
export async function expectUndisturbed(api, client, leftOut = new Set()) {
  const summaries = async (service) => ({
    runs: (await allRuns(service)).filter(({ id }) => !leftOut.has(id)),
    steps: (await service.json("/api/v1/steps?limit=1&agent=clerk")).total,
  });
  const calm = await startService();
  onTestFinished(() => calm.stop());
  for (let number = 0; number < client.chapters; number++) await sendSpans(calm, chapter(SEED, number).flat());
  await eventually(async () => (await allRuns(calm)).length).toBe(2 * client.chapters);
  const expected = await summaries(calm);
  expect(expected.steps).toBeGreaterThan(0);

  await eventually(() => summaries(api), "the run list differs").toEqual(expected);
  const reported = [];
  for (const { id } of expected.runs) {
    const [ours, theirs] = await Promise.all([api, calm].map((one) => one.json(`/api/v1/runs/${id}/report`)));
    expect(ours).toEqual(theirs);
    reported.push(...spanIdsOf(ours));
  }
  expect(reported.sort()).toEqual(idsOf(client.acknowledged()));
  expect(client.refusals.filter((status) => status !== 503 && status !== "no answer")).toEqual([]);

  let audit: { problems: unknown[]; records: { unsealed: number }; entries: number };
  async function isChecked() {
    audit = JSON.parse((await runHeadwater(["audit", "check", "--json", "--url", api.url])).stdout);
    return audit.problems.length > 0 || audit.records.unsealed === 0;
  }
  // A record whose insert was slow is sealed by a second pass, five minutes later.
  const patiently = { timeout: 420_000, interval: 15_000, message: "records are not sealed" };
  await expect.poll(isChecked, patiently).toBe(true);
  expect(audit.problems).toEqual([]);
  return { runs: expected.runs.length, spans: reported.length, entries: audit.entries };
}
