import { expect, test } from "vitest";
import recorded from "./client-errors.json" with { type: "json" };
import { masked } from "./masked.ts";

test.each([
  ["No seats on HAT290 on 2024-05-10.", "No seats on … on …."],
  ["ENOENT: no such file '/tmp/a b.txt'", "ENOENT: no such file …"],
  ["Can't reach https://api.example.com/v2?x=1, and won't retry", "Can't reach …, and won't retry"],
  ["kim@example.com lacks items 17, 18, 19", "… lacks items …"],
  ["HTTP 503 after 1200ms", "HTTP 503 after …"],
  ["429 Too Many Requests", "429 Too Many Requests"],
  ["The upstream returned 502 for order 502113", "The upstream returned 502 for order …"],
  ["Cannot refund 404 of 429.50", "Cannot refund … of …"],
  ["request failed: status_code=403 user=ann", "request failed: status_code=403 user=…"],
  ["No product 'Glass kettle' in 'Home and garden'", "No product … in …"],
  ["Refused with 'insufficient_funds'", "Refused with 'insufficient_funds'"],
  ['{"error":{"code":23505,"message":"Order 17 exists"},"user":"ann","took":41}', "23505; Order … exists"],
  ['{"error":"{\\"code\\":\\"expired\\",\\"card\\":\\"visa\\"}"}', "expired"],
  [
    `Traceback (most recent call last):\n${'  File "a.py", line 3\n    go()\n'.repeat(90)}OSError: full`,
    "OSError: full",
  ],
  ["exit code 137", "exit code 137"],
  ["订单A-1234不存在", "订单…不存在"],
  ["الطلب ١٢٣٤ غير موجود", "الطلب … غير موجود"],
])("%s is masked as %s", (error, expected) => {
  expect(masked(error)).toBe(expected);
});

test("what a step was given is masked as a whole word, even if it looks like prose", () => {
  expect(masked("No user Ann Lee or ann; cannot go on", ["Ann Lee", "ann"])).toBe("No user … or …; cannot go on");
});

test("each fault of a real client is one incident, and no other fault's", () => {
  const [split, merged] = [[], []];
  for (const [client, { faults }] of Object.entries(recorded.clients)) {
    const seen = new Set();
    for (const [fault, errors] of Object.entries(faults)) {
      expect(errors).toHaveLength(3);
      const forms = [...new Set(errors.map((error) => masked(error)))];
      if (forms.length > 1) split.push(`${client} ${fault}`);
      if (forms.some((form) => seen.has(form))) merged.push(`${client} ${fault}`);
      for (const form of forms) seen.add(form);
    }
  }
  // The first lists only the phases that the call went through. The second says "fetch failed" for a reset too.
  expect({ split, merged }).toEqual({ split: ["@grpc/grpc-js (Node) 4"], merged: ["ky (Node) refused"] });
});
