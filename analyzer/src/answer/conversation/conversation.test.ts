import { expect, test } from "vitest";
import { call, chat, say, user } from "../../testing/chat.ts";
import { explain } from "../../testing/spans.ts";

/** Each mark as "step: spelling <- origin step -> steps that used it". */
function marksOf(run, query = {}) {
  const { turns, trails } = run.ask("conversation", query);
  return turns.flatMap(({ event, said, result }) =>
    [...said, ...result].flatMap(({ text, marks }) =>
      marks.map(({ start, end, trail }) => {
        const { origin, usedBy } = trails[trail];
        return `${run.stepOf(event)}: ${text.slice(start, end)} <- ${run.stepOf(origin)} -> ${usedBy.map(run.stepOf)}`;
      }),
    ),
  );
}

const booking = explain(
  chat([
    user("Book for ACC-70412 on 14/03/2031"),
    call("search", { date: "2031-03-14" }, { fare: 1184.5, other: "ACC-70412-B" }),
    call("book", { account: "ACC-70412", fare: 1184.5, voucher: "VCH-99173" }, "done"),
    say("Booked for $1,184.50."),
  ]),
);

test("a value is marked as it was spelled, where it came from and wherever it went", () => {
  expect(marksOf(booking)).toEqual([
    "1: ACC-70412 <- 1 -> 5",
    "1: 14/03/2031 <- 1 -> 3",
    "3: 2031-03-14 <- 1 -> 3",
    "3: 1184.5 <- 3 -> 5,6",
    "5: ACC-70412 <- 1 -> 5",
    "5: 1184.5 <- 3 -> 5,6",
    "5: VCH-99173 <- 4 -> 5",
    "6: 1,184.50 <- 3 -> 5,6",
  ]);
});

test("a date is marked with its month", () => {
  const run = explain(chat([user("Fly on May 20th, 2031"), call("search", { date: "2031-05-20" }, "none")]));
  expect(marksOf(run)).toContain("1: May 20th, 2031 <- 1 -> 3");
});

test("a window holds its own steps, and trails that reach beyond it", () => {
  expect(marksOf(booking, { from: 3, limit: 1 })).toEqual(["3: 2031-03-14 <- 1 -> 3", "3: 1184.5 <- 3 -> 5,6"]);
  expect(booking.ask("conversation", { from: 99 })).toEqual({ turns: [], trails: {} });
});

test("a long text is whole up to a limit, and says when it is cut", () => {
  const turnOf = (length) => explain(chat([user("x".repeat(length)), say("ok")])).ask("conversation", {}).turns[0];
  expect(turnOf(50_000)).toMatchObject({ said: [{ text: "x".repeat(50_000) }], cut: undefined });
  expect(turnOf(50_001)).toMatchObject({ said: [{ text: "x".repeat(50_000) }], cut: true });
});

test("an empty list is shown as a result", () => {
  const { turns } = explain(chat([user("Find one"), call("search", {}, []), say("None.")])).ask("conversation", {});
  expect(turns[2].result).toEqual([{ path: "", text: "[]", marks: [] }]);
});
