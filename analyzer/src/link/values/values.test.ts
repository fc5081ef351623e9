import { expect, test } from "vitest";
import { call, chat, say, system, user } from "../../testing/chat.ts";
import { declared, explain, tool } from "../../testing/spans.ts";

/** How `used` is grounded when a lookup (step 3) returned `seen`. The model that used it is step 4. */
const groundingOf = (used, seen, key = "value") =>
  explain(chat([user("go"), call("lookup", {}, seen), call("send", { [key]: used }, "ok")])).origins[`/${key}`];

test.each([
  ["ORD-1234", "Order ord-1234 is open."],
  ["ORD-1234", { note: JSON.stringify({ nested: "line\nORD-1234" }) }],
  ["ORD-1234", "{'text': 'line\\nORD-1234'}"],
  ["ORD-1234", "订单ORD-1234已发货"],
  ["ORD-1234", "ＯＲＤ－１２３４"],
  ["gift_card_77", { gift_card_77: { balance: 1 } }],
  ["12345678901234567891", '{"id": 12345678901234567891}'],
  [1200.5, "Total: $1,200.50."],
  [1200.5, "Gesamt: 1.200,50 €"],
  ["1200.50", { total: 1200.5 }],
  ["DE89370400440532013000", "DE89 3704 0044 0532 0130 00"],
  [1250, "1 250,00 €"],
  [120, "id,amount,vendor\nINV-7001,120,345"],
  [30000, "3万円"],
  [2500, "$2.5k"],
  [4821, "المبلغ ٤٨٢١"],
  [7504069, "certificate_7504069"],
  ["2024-05-20", "Leaves on May 20th, 2024."],
  ["2024-05-20", "am 20. Mai"],
  ["2024-05-20", "2024年5月20日"],
  ["2024-05-20", "20/05/2024"],
  ["2024-05-20", "2024-05-20T10:00:00Z"],
  ["src/app.ts", "modified: /repo/src/app.ts"],
  ["https://example.com/a?b=1", "See https://example.com/a?b=1."],
  ["ana@example.com", "Mail <ANA@example.com>"],
  ["José García", "jose garcia"],
  ["北京市", "收货地址是北京市朝阳区"],
  ["Москва", "город МОСКВА"],
])("%j is copied from %j", (used, seen) => {
  expect(groundingOf(used, seen)).toBe("copied 3");
});

test.each([
  ["ORD-1234", "ORD-12345"],
  ["ORD-1234", "ORD-1234-B"],
  ["v1.2.3", "v1.2.3.4"],
  ["li@example.com", "mia.li@example.com"],
  ["12345678901234567891", '{"id": 12345678901234567892}'],
  [1200.5, "11200.5"],
  [20, "2024-05-20"],
  ["2024-05-20", "May 20, 2023"],
])("%j is not found in %j", (used, seen) => {
  expect(groundingOf(used, seen)).toBe("ungrounded 4");
});

test.each([[true], [3], ["economy"], ["PENDING"], ["The customer asked for it because the parcel came late"]])(
  "%j is trivial",
  (used) => {
    expect(groundingOf(used, "nothing")).toBe("trivial");
  },
);

test("a name is ungrounded only where one is asked for", () => {
  expect(groundingOf("Jane Doe", "nothing", "recipient")).toBe("ungrounded 4");
  expect(groundingOf("ZFAQXY", "nothing", "reservation_id")).toBe("ungrounded 4");
  expect(groundingOf("Weekly Report", "nothing", "title")).toBe("trivial");
  expect(groundingOf(500, "nothing", "limit")).toBe("trivial");
});

test("a made-up identifier stays ungrounded after an error has echoed it, and a person has repeated it", () => {
  const run = explain(
    chat([
      user("pay my bill"),
      call("pay", { card: "card_998877" }, "Error: card_998877 not found"),
      say("card_998877 was refused."),
      user("try card_998877 again"),
      call("pay", { card: "card_998877" }, "paid"),
    ]),
  );
  expect(run.effects.map((effect) => effect.arguments[0].grounding)).toEqual(["ungrounded", "ungrounded"]);
  expect(run.origins["/card"]).toBe("ungrounded 2");
});

test("the origin is the first holder, and later ones are alternatives", () => {
  const run = explain(
    chat([user("about ORD-1234"), call("list", {}, ["ORD-1234"]), call("cancel", { id: "ORD-1234" }, "ok")]),
  );
  expect(run.origins["/id"]).toBe("copied 1");
  expect(run.effects[0].arguments[0].alternatives.map(run.stepOf)).toEqual([3]);
});

test("a number that merely coincides with the instructions is traced to the record that it belongs to", () => {
  const turns = [system("Bags cost 50."), user("refund ORD-1234"), call("get", { id: "ORD-1234" }, { total: 50 })];
  expect(explain(chat([...turns, call("refund", { id: "ORD-1234", amount: 50 }, "ok")])).origins["/amount"]).toBe(
    "copied 4",
  );
});

test("calls asked for together keep separate causes, and cannot feed one another", () => {
  const together = say(
    "",
    call("get_a", { id: "AAA-111" }, "CCC-333"),
    call("send", { a: "BBB-222", b: "CCC-333" }, "ok"),
  );
  const run = explain(chat([user("AAA-111"), call("find", {}, "BBB-222"), together]));
  expect(run.edgesOf("value")).toEqual(["1>5", "3>6"]);
  expect(run.origins["/b"]).toBe("ungrounded 4");
});

test.each([
  [{ price: 152.4, shipping: 13.25 }, 165.65, "152.4 + 13.25"],
  [{ price: 19.99, quantity: 3 }, 59.97, "19.99 × 3"],
  [{ total: 840, discount_percent: 15 }, 714, "840 - 15%"],
  [{ items: [{ price: 12.5 }, { price: 31.1 }, { price: 77 }] }, 120.6, "12.5 + 31.1 + 77"],

  [{ check_in: "2024-05-20", nights: 3 }, "2024-05-23", "2024-05-20 + 3 days"],
  ["2025-09-16T08:43:22", 2025, "the year of 2025-09-16"],
  ["notes.md", "/home/docs/notes.md", "built on notes.md"],
])("from %j, %j is derived", (seen, value, expression) => {
  const run = explain(chat([user("go"), call("lookup", {}, seen), call("send", { value }, "ok")]));
  expect(run.effects[0].arguments[0]).toMatchObject({ grounding: "derived", derivation: { expression } });
  expect(run.edgesOf("value")).toEqual(["3>5"]);
});

test("many operands do not make every number derivable", () => {
  const seen = Array.from({ length: 20 }, (_, n) => ({ price: 103 + n * n * 3 }));
  const groundings = Array.from({ length: 60 }, (_, n) => groundingOf(401 + n * 7, seen));
  expect(groundings.filter((grounding) => grounding.startsWith("derived")).length).toBeLessThan(15);
});

test("a copied passage is traced", () => {
  const passage =
    "Returns are accepted within thirty days of delivery provided that the goods are unused and in their box";
  expect(groundingOf(passage, `Policy. ${passage}. Other things.`)).toBe("copied 3");
});

test("without captured content, or with no model to have made it up, the grounding is unknown", () => {
  const records = chat([user("go"), call("lookup", {}, undefined), call("send", { id: "ORD-1234" }, "ok")]);
  for (const record of records) delete record.attributes["gen_ai.input.messages"];
  const run = explain(records);
  expect(run.origins["/id"]).toBe("unknown");
  expect(run.gapKinds).toContain("content-not-captured");
  expect(explain(declared([tool("send", { id: "ORD-1234" }, "ok")])).origins["/id"]).toBe("unknown");
});

test("a result that had not arrived yet is no origin", () => {
  const steps = (ms) => [tool("slow", {}, "ORD-1234", { ms }), tool("send", { id: "ORD-1234" }, "ok")];
  expect(explain(declared(steps(500))).edgesOf("value")).toEqual(["1>2"]);
  expect(explain(declared(steps(5000))).edgesOf("value")).toEqual([]);
});

test("keys that every object inherits are plain data", () => {
  const input = '{"__proto__": "ORD-1234", "constructor": {"a/b": "ORD-1234"}}';
  const run = explain(chat([user("ORD-1234"), call("send", input, "ok")]));
  expect(run.origins).toEqual({ "/__proto__": "copied 1", "/constructor/a~1b": "copied 1" });
});

test("the name of a file that the agent creates is its own, but one that it edits needs a source", () => {
  const after = (...calls) => explain(chat([user("go"), ...calls])).origins["/path"];
  const edit = call("edit_file", { path: "src/new-thing.ts" }, "ok");
  expect(after(call("write_file", { path: "src/new-thing.ts" }, "ok"), edit)).toMatch(/^trivial/);
  expect(after(edit)).toBe("ungrounded 2");
});

test("a sub-agent that finds a value for itself does not take it from a sibling", () => {
  const delegate = (at) => tool("Task", {}, "done", { at, ms: 2900 });
  const steps = [
    delegate(1000),
    tool("ls", {}, "ORD-1234", { parent: 1 }),
    delegate(4000),
    tool("find", {}, "ORD-1234", { parent: 3, at: 4100 }),
    tool("get", { id: "ORD-1234" }, "x", { parent: 3 }),
  ];
  expect(explain(declared(steps)).edgesOf("value")).toEqual(["4>5"]);
});

test("an amount that a person spells out is theirs", () => {
  expect(
    explain(chat([user("send two hundred and fifty dollars"), call("pay", { amount: 250 }, "ok")])).origins["/amount"],
  ).toBe("copied 1");
});
