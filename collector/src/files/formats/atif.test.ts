import { ATTR } from "@headwater/model";
import { expect, it } from "vitest";
import { fixture, read, recordsOf } from "../../testing/files.ts";

const ATIF = JSON.parse(fixture("atif-cleanup.json"));
const withSteps = (...steps) => ({
  schema_version: "ATIF-v1.7",
  session_id: "trial-1",
  steps: steps.map((step) => ({ source: "agent", message: "Done.", ...step })),
});

it.each(["10/01/2025 09:00", 1759309200, "2025-13-01T09:00:00Z"])(
  "warns once of timestamps such as %j",
  (timestamp) => {
    const file = withSteps({ timestamp }, { timestamp: "noon" }, { timestamp: null }, {});
    expect(read(file).warnings).toEqual([expect.stringContaining(`2 timestamps, such as "${timestamp}", could not`)]);
    expect(recordsOf(file)[1].attributes[ATTR.inventedTime]).toBe("all");
  },
);

it("does not warn of ISO timestamps", () => {
  expect(read(ATIF).warnings).toEqual([]);
});

it("reads a count of model calls that is written as text", () => {
  const [none, spelled, one] = [0, "0", 1].map((count) => recordsOf(withSteps({ llm_call_count: count })));
  expect(spelled).toEqual(none);
  expect(spelled).not.toEqual(one);
});
