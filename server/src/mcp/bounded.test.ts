import { expect, test } from "vitest";
import { bounded, MOST_CHARACTERS, Paged } from "./bounded.ts";

test.each([
  ["list", Array.from({ length: 130 }, (_, at) => ({ at, a: "\u0001".repeat(500), b: "x".repeat(500) }))],
  ["text", '😀"\u0001x'.repeat(9000)],
])("following the notes gives the whole of a long %s, in answers that fit", (_, whole) => {
  let read = whole.slice(0, 0);
  for (let offset = 0; !Number.isNaN(offset); ) {
    const json = bounded({ page: new Paged(whole, offset) }, "");
    expect(json.length).toBeLessThanOrEqual(MOST_CHARACTERS);
    const { data, leftOut } = JSON.parse(json);
    read = read.concat(data.page);
    offset = Number(/offset=(\d+)/.exec(leftOut?.[0])?.[1]);
  }
  expect(read).toEqual(whole);
});

test("what cannot be paged is cut, and the answer says so", () => {
  const { data, leftOut } = JSON.parse(bounded({ path: Array(99).fill(1), name: "x".repeat(9999) }, "Use slice."));
  expect([data.path.length, data.name.length]).toEqual([40, 601]);
  expect(leftOut).toEqual(["path: the first 40 of 99 are shown. Use slice.", expect.stringContaining("get_event")]);
});
