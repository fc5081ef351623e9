import { expect, test } from "vitest";
import { call, chat, say, user } from "../../testing/chat.ts";
import { explain } from "../../testing/spans.ts";

/** The calls are steps 3, 5, 7... */
const after = (...turns) => explain(chat([user("go"), ...turns]));

test.each([
  [{ users: [{ id: 7 }] }, "copied 5"],
  ["That is user 7.", "copied 5"],
  [{ team_id: 7 }, "trivial"],
  [{ total: 7 }, "trivial"],
])("after a count of 7 and then %j, user_id 7 is %s", (seen, grounding) => {
  const run = after(call("stats", {}, { open: 7 }), call("find", {}, seen), call("delete", { user_id: 7 }, "ok"));
  expect(run.origins["/user_id"]).toBe(grounding);
});

test("a small id that nothing held is ungrounded", () => {
  expect(after(call("find", {}, { id: 8 }), call("delete", { user_id: 7 }, "ok")).origins["/user_id"]).toBe(
    "ungrounded 4",
  );
});

test("a value depends on its first read and on the latest, and on no other holder", () => {
  const read = call("get", { name: "x" }, { card: "card_9981" });
  const run = after(read, read, read, call("list", {}, ["card_9981"]), call("pay", { card: "card_9981" }, "ok"));
  expect(run.edgesOf("value")).toEqual(["3>11", "7>11"]);
  expect(run.origins["/card"]).toBe("copied 3");
});

test("of two equal holders, the one about the same record wins, and otherwise confidence drops", () => {
  const offers = (price) => [call("a", {}, { id: "AAA-111", price }), call("b", {}, { id: "BBB-222", price })];
  expect(after(...offers(4141.94), call("buy", { id: "BBB-222", price: 4141.94 }, "ok")).origins["/price"]).toBe(
    "copied 5",
  );
  expect(after(...offers(618), call("buy", { price: 618 }, "ok")).effects[0].arguments[0].confidence).toBe(0.5);
});

test("a path is not built on a namesake in another folder", () => {
  const origin = (path) => after(call("ls", {}, "src/cart/tax.csv"), call("upload", { path }, "ok")).origins["/path"];
  expect(origin("/repo/src/cart/tax.csv")).toBe("derived 4");
  expect(origin("src/audit/tax.csv")).toBe("ungrounded 4");
});

test("a sum that is used again still rests on its operands", () => {
  const pay = call("pay", { amount: 165.65 }, "Error: busy");
  const run = after(call("get", {}, { price: 152.4, shipping: 13.25 }), pay, pay);
  expect(run.edgesOf("value")).toEqual(["3>5", "3>7"]);
});

test("a price is not added to a number of seats", () => {
  const run = after(call("get", {}, { price: 239, seats: 16 }), call("pay", { amount: 255 }, "ok"));
  expect(run.origins["/amount"]).toBe("ungrounded 4");
});

test.each([
  [{ name: "高橋恵" }, "対象は高橋恵です。"],
  [{ name: "Sören Schröder" }, "Für SÖREN SCHRÖDER."],
  ["lib/queue/費用.py", "対象はlib/queue/費用.pyです。"],
  [{ due: "2025-04-29" }, "до 29 апр. 2025 г."],
  [{ due: "2025-08-03" }, "٠٣\u200f/٠٨\u200f/٢٠٢٥"],
  [{ amount: 132.82 }, "١٣٢٫٨٢"],
])("%j is traced into the reply %j", (seen, reply) => {
  expect(after(call("get", {}, seen), say(reply)).edgesOf("value")).toEqual(["3>4"]);
});

test("code that shares only tags, class names and options has no edges", () => {
  const write = (path) => call("write", { path, content: `<div class="text-gray-500">\n</div>` }, "ok");
  const head = (path) => call("bash", { command: `python3 -V | head -n 50 ${path}` }, "");
  expect(after(write("one.tsx"), write("two.tsx"), head("x"), head("y")).edgesOf("value")).toEqual([]);
});
