import { expect, test } from "vitest";
import { FAULTS } from "./faulty-run.ts";
import { placeOfFault } from "./score.ts";

test.each(FAULTS)("an injected %s is the first suspect in most runs", (fault) => {
  const places = Array.from({ length: 30 }, (_, seed) => placeOfFault(seed + 1, fault));
  expect(places.filter((place) => place === 0).length).toBeGreaterThanOrEqual(24);
});
