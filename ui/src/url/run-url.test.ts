import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRunView, runHref, runIdIn } from "./run-url.ts";

test("any run id and selection come back from the address as they went in", () => {
  const text = fc.oneof(fc.string({ minLength: 1, unit: "grapheme" }), fc.constantFrom("a/b?c#d", "100%25", "a+b &c"));
  const property = fc.property(text, text, fc.boolean(), (id, event, only) => {
    const url = new URL(runHref(`run ${id}`, { event, only }), "http://localhost");
    expect(runIdIn(url.pathname)).toBe(`run ${id}`);
    expect(parseRunView(url.searchParams)).toMatchObject({ event, only });
  });
  fc.assert(property, { seed: 1 });
});

test("a damaged address names no run and no panel", () => {
  expect(runIdIn("/runs/%E0%A4")).toBeUndefined();
  expect(parseRunView(new URLSearchParams("panel=nonsense")).panel).toBeUndefined();
});
