import { expect, test } from "vitest";
import { abridged } from "./abridged.ts";

test("short arguments are whole, also when they came as JSON text", () => {
  expect(abridged('{"to": "A  B", "amount": 48.65}')).toBe('{"to":"A  B","amount":48.65}');
});

test("a field after a long text and a long list is kept", () => {
  const lines = Array.from({ length: 500 }, (_, line) => ({ line, sku: "KETTLE-GLASS-1" }));
  const shown = JSON.parse(abridged({ memo: "word ".repeat(5000), lines, payment: { amount: 4865.5 } }));
  expect(shown.payment).toEqual({ amount: 4865.5 });
  expect(shown.memo).toMatch(/^word .{1,1000}…$/);
  expect(shown.lines.at(-1)).toBe(`… and ${501 - shown.lines.length} more items`);
});
