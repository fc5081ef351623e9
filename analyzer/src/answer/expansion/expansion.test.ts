import { expect, test } from "vitest";
import { call, chat, say, user } from "../../testing/chat.ts";
import { declared, explain, tool } from "../../testing/spans.ts";

const total = (...turns) => explain(chat([user("fix the bug"), ...turns, say("Done.")])).expansion.total;
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

test("a direct answer expands less than real work", () => {
  const worked = total(
    say("Plan: look, then fix.", call("search", { query: "bug" }, "src/a.ts")),
    call("read", { path: "src/a.ts" }, "old code"),
    call("edit", { path: "src/a.ts", text: "one" }, "ok"),
    call("bash", { command: "npm test" }, "Exit code 1"),
    call("edit", { path: "src/a.ts", text: "two" }, "ok"),
    call("bash", { command: "npm test" }, "passed"),
  );
  expect(total().effectiveEvents).toBe(1);
  expect(worked).toMatchObject({
    effectiveEvents: 13,
    loops: 7,
    actions: 4,
    validations: 2,
    retries: 1,
    firstTrySuccess: 0.8,
    success: 1,
  });
});

test("ten identical polls add as much as one", () => {
  const polls = (count) => total(...times(count, () => call("get_status", { id: 1 }, "queued")));
  expect(polls(10).effectiveEvents).toBe(polls(1).effectiveEvents);
  expect(polls(10).qualityAdjusted).toBe(polls(1).qualityAdjusted);
  expect(polls(10).wastedEvents).toBe(18);
});

test("a figure that the trace cannot support is null, with the reason", () => {
  const { total, unmeasured } = explain(declared([tool("get", {}, "x")])).expansion;
  expect(total.inputTokens).toBeNull();
  expect(unmeasured.inputTokens).toMatch(/tokens/);
  expect(Object.values(unmeasured)).not.toContain(undefined);
});

test("long is not deep", () => {
  const searches = (count) => times(count, (n) => call("search", { n }, `DOC-${1000 + n}`));
  expect(explain(chat([user("look"), say("", ...searches(100))]))).toMatchObject({
    horizon: { depth: 1 },
    expansion: { total: { width: 100 } },
  });
  expect(explain(chat([user("look"), ...searches(8), say("See DOC-1003 and DOC-1007.")])).horizon.depth).toBe(2);
  expect(explain(declared(times(10, (n) => tool("step", { n }, "ok", { links: n ? [n] : [] })))).horizon.depth).toBe(9);
});
