import { expect, test } from "vitest";
import { LogNotices } from "./log-notices.ts";

const begin = (what, ...traceIds) => ["erasure.begin", { what, traceIds }];
const finish = (what, begun?) => ["erasure.finish", begun === undefined ? { what } : { what, begun }];
const of = (subject, [action, details]) => [action, { ...details, subject }];

test.each([
  ["one that ended", [begin("content", "a"), finish("content", 0)], []],
  ["another run's end", [begin("content", "a"), begin("content", "b"), finish("content", 1)], [0]],
  ["the first of two at once", [begin("content", "a"), begin("content", "b"), finish("content", 0)], [1]],
  ["a second try of a grown run", [begin("content", "a"), begin("content", "a", "b"), finish("content", 1)], []],
  ["a try that takes more", [begin("content", "a"), begin("everything", "a"), finish("everything", 1)], []],
  ["a try that takes less", [begin("everything", "a"), begin("content", "a"), finish("content", 1)], [0]],
  [
    "a second try by 0.1.0",
    [begin("content", "b"), begin("content", "a"), begin("content", "a"), finish("content")],
    [0],
  ],
  [
    "a subject's second try, which finds nothing",
    [
      of("x", begin("subject", "a")),
      of("y", begin("subject", "a")),
      of("x", begin("subject")),
      of("x", finish("subject", 2)),
    ],
    [1],
  ],
])("the erasures that are left unfinished after %s", (_, entries, unfinished) => {
  const notices = new LogNotices();
  for (const [sequence, [action, details]] of entries.entries())
    notices.add({ type: "headwater.access/1", sequence, action, details });
  expect(notices.list().map((notice) => Number(/entry (\d+)/.exec(notice)[1]))).toEqual(unfinished);
});
