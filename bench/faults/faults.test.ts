import { expect, test } from "vitest";
import { FAULTS } from "./faulty-run.ts";
import { scoreFault } from "./score.ts";

test.each(FAULTS)("an injected %s is the first suspect in most runs", (fault) => {
  const places = Array.from({ length: 30 }, (_, seed) => scoreFault(seed + 1, fault).place);
  expect(places.filter((place) => place === 0).length).toBeGreaterThanOrEqual(24);
});
