import { describe, expect, test } from "vitest";
import { declared, explain, tool } from "../../testing/spans.ts";
import { effect, word } from "../../testing/words.ts";

const ROWS = [
  { orderId: "ORD-58461", total: 48.65 },
  { orderId: "ORD-58466", total: 284.15 },
];
const JSON_ROWS = JSON.stringify(ROWS);
const REQUEST = "Please refund order ORD-58461.";
const said = (role, content) => JSON.stringify([{ role, parts: [{ type: "text", content }] }]);

function refunding(prompt, { result = ROWS, hasRequest = true } = {}) {
  const args = { orderId: "ORD-58461", amount: 284.15 };
  const model = {
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": said("user", prompt),
    "gen_ai.output.messages": said("assistant", JSON.stringify(args)),
  };
  const steps = [
    ...(hasRequest ? [word("input", {}, {}, { "headwater.input": REQUEST })] : []),
    tool("list_orders", {}, result),
    [model],
    effect("refund", args),
  ];
  return explain(
    declared([...steps, word("validation", { verdict: "fail" }, { links: [[steps.length, "evidence", "verifies"]] })]),
  );
}

const users = (run, value) => run.facts().steps.flatMap(({ step, values }) => (values.includes(value) ? step : []));

describe.each([
  ["JSON", JSON_ROWS],
  ["indented JSON", JSON.stringify(ROWS, null, 2)],
  ["JSON in JSON", JSON.stringify({ orders: JSON_ROWS })],
  ["Python's repr", JSON_ROWS.replaceAll('"', "'").replaceAll(":", ": ")],
  ["a table", "| ORD-58461 | 48.65 |\n| ORD-58466 | 284.15 |"],
])("a result that is pasted into a prompt as %s", (_, pasted) => {
  const run = refunding(`${REQUEST} What is the refund? ${pasted}`);

  test("does not excuse a misreading, which is the model's", () => {
    expect(run.why().summary).toContain("284.15 belongs to ORD-58466");
    expect(run.stepOf(run.attribution.suspects[0].event)).toBe(4);
  });

  test("is no use of its values", () => {
    expect([users(run, "48.65"), users(run, "284.15")]).toEqual([[], [4, 5]]);
  });
});

test("nor does it excuse one where the prompt is the only request", () => {
  expect(refunding(`${REQUEST} ${JSON_ROWS}`, { hasRequest: false }).why().summary).toContain("belongs to ORD-58466");
});

test.each([
  [`${JSON_ROWS} Refund 284.15.`, true],
  ["Refund 284.15 as goodwill.", true],
  ["For ORD-58461 refund 284.15, and not 48.65.", false],
])("a message that asks for the value explains it, and uses it if the program wrote it: %s", (prompt, hasRequest) => {
  const run = refunding(prompt, { hasRequest });
  expect(run.why().summary).not.toContain("belongs to");
  expect(users(run, "284.15")).toEqual(hasRequest ? [3, 4, 5] : [3, 4]);
});

test.each(["The order came to 48.65 with tax.", "48.65"])("a pasted text is no use either: %s", (result) => {
  expect(users(refunding(`Found: ${result}\nWhat now?`, { result }), "48.65")).toEqual([]);
});
