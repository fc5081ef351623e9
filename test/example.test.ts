import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { otlpHttpHandler } from "@headwater/collector";
import { ATTR, DEFAULT_LIMITS, groupRuns } from "@headwater/model";
import { beforeAll, expect, test } from "vitest";

const example = fileURLToPath(new URL("../dist/examples/support-agent.js", import.meta.url));
const records = [];
let runIds = [];

beforeAll(async () => {
  const accept = async (batch) => records.push(...batch);
  const server = createServer(otlpHttpHandler({ signal: "traces", limits: DEFAULT_LIMITS, accept }));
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
