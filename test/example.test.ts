import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { analyze } from "@headwater/analyzer";
import { Admission, otlpHttpHandler } from "@headwater/collector";
import { ATTR, DEFAULT_LIMITS, groupRuns } from "@headwater/model";
import { beforeAll, expect, test } from "vitest";

const example = fileURLToPath(new URL("../dist/examples/support-agent.js", import.meta.url));
const records = [];
let runIds = [];

beforeAll(async () => {
  const accept = async (batch) => records.push(...batch);
  const server = createServer(
    otlpHttpHandler({ signal: "traces", limits: DEFAULT_LIMITS, admission: new Admission(DEFAULT_LIMITS), accept }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const { stdout } = await promisify(execFile)(process.execPath, [example], { env: { HEADWATER_URL: url } });
  runIds = stdout
    .trim()
    .split("\n")
    .map((line) => line.replace(`${url}/runs/`, ""));
  return () => server.close();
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
  const event = (id) => events.find((event) => event.id === id);
  expect(event(attribution.surface)).toMatchObject({ name: "reconcile_refund", status: "error" });
  expect(event(attribution.suspects[0].event)).toMatchObject({ kind: "model", status: "ok", step: 7 });
  expect(attribution).toMatchObject({ verdict: "likely-cause", distance: { steps: 11 } });
  expect(attribution.suspects.map((suspect) => event(suspect.event).name)).not.toContain("track_parcel");
  expect(bad.why("issue_refund").summary).toContain("took 284.15 as the total of ORD-58461");
  expect(good.report()).toMatchObject({ attribution: null, findings: [], gaps: [] });
});
