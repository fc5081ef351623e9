import { analyze } from "@headwater/analyzer";
import { ATTR, groupRuns } from "@headwater/model";
import { beforeAll, expect, test } from "vitest";
import { disagreements } from "./support/agreement.ts";
import { runExample } from "./support/example-agents.ts";

let records = [];
let runIds = [];

beforeAll(async () => {
  ({ records, runIds } = await runExample("support-agent"));
});

test("the support agent prints the two runs that the collector received", () => {
  expect([...groupRuns(records).keys()].sort()).toEqual(runIds.toSorted());
  const endings = runIds.map((id) =>
    groupRuns(records)
      .get(id)
      .flatMap(({ attributes }) => attributes["headwater.run.status"] ?? []),
  );
  expect(endings).toEqual([["completed"], ["failed"]]);
});

test("in the failed run, only the retried call and the final check show an error", () => {
  const failed = groupRuns(records)
    .get(runIds[1])
    .filter(({ attributes }) => attributes["error.type"]);
  expect(failed.map(({ attributes }) => attributes[ATTR.name]).sort()).toEqual([
    "reach the carrier",
    "reconcile_refund",
    "ticket 4812",
    "track_parcel",
  ]);
  expect(JSON.stringify(records)).not.toMatch(/careless|misread|slip/i);
});

test("the failure is traced to the misreading, and the surface error is shown apart from it", () => {
  const [good, bad] = runIds.map((id) => analyze(id, groupRuns(records).get(id)));
  const { attribution, events } = bad.report();
  expect([good, bad].flatMap((analysis) => disagreements(analysis).missing)).toEqual([]);
  const event = (id) => events.find((event) => event.id === id);
  expect(event(attribution.surface)).toMatchObject({ name: "reconcile_refund", status: "error" });
  expect(event(attribution.suspects[0].event)).toMatchObject({ kind: "model", status: "ok", step: 7 });
  expect(attribution).toMatchObject({ verdict: "likely-cause", distance: { steps: 11 } });
  expect(attribution.suspects.map((suspect) => event(suspect.event).name)).not.toContain("track_parcel");
  expect(bad.why("issue_refund").summary).toContain("took 284.15 as the total of ORD-58461");
  expect(good.report()).toMatchObject({ attribution: null, findings: [], gaps: [] });
});
