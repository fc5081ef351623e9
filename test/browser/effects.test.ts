import { beforeAll, expect, test } from "vitest";
import { otlpSpan, sendSpans, toolSpan } from "../support/spans.ts";
import { browserOnService, eventually, region, saved } from "./browser.ts";

const app = browserOnService();

function payment(tool, decision, invoice) {
  const root = otlpSpan({ name: `invoice ${invoice}`, seconds: 9, attributes: { "headwater.kind": "run" } });
  const within = { traceId: root.traceId, parentSpanId: root.spanId };
  const input = { memo: "For the kettles of last spring. ".repeat(20), amount: 4865.5 };
  const approval = {
    "headwater.kind": "approval",
    "headwater.approval.decision": decision,
    "headwater.input": JSON.stringify(input),
  };
  return [
    root,
    otlpSpan({ ...within, name: tool, at: 1, attributes: approval }),
    toolSpan(tool, input, "ok", { ...within, at: 3 }),
  ];
}

beforeAll(async () => {
  const approved = Array.from({ length: 8 }, () => ["send_payment", "approved"]);
  const all = [["send_payment", "rejected"], ["send_payment", "timeout"], ["send_refund", "rejected"], ...approved];
  await sendSpans(
    app.service,
    all.flatMap(([tool, decision], at) => payment(tool, decision, at)),
  );
});

test("one filter finds what was not properly authorized, keeps what was typed, and exports the amounts", async () => {
  const { page } = app;
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("/effects");
  await page.getByLabel("Tool").fill("send_payment");
  await page.getByLabel("Not properly authorized").check();
  await page.getByText("2 attempts to change something.").waitFor();
  expect(await region(page, "Ledger").textContent()).not.toContain("Approval given");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  const csv = await saved(page, "Export as CSV");
  expect(csv.match(/""amount"":4865\.5\}"\r\n/g)).toHaveLength(2);

  await page.getByLabel("Tool").fill("send_*");
  await page.getByLabel("Approval").selectOption("rejected");
  await eventually(() => region(page, "Ledger").textContent()).toContain("send_refund");
  expect(await region(page, "Ledger").textContent()).not.toContain("timed out");
});

test("the diff's picker reaches every run, and does not pass off the last list as a slow search's answer", async () => {
  const { page } = app;
  await page.goto("/diff");
  const picker = region(page, "Run A");
  await eventually(() => picker.getByRole("link").count()).toBe(8);
  await picker.getByRole("button", { name: "Older" }).click();
  await eventually(() => picker.getByRole("link").count()).toBe(3);

  let answer = () => {};
  const held = new Promise((resolve) => (answer = resolve));
  await page.route(/\/runs\?text=/, (route) => held.then(() => route.continue()));
  await picker.getByLabel("Find a run").fill("send_refund ");
  await picker.getByText("Searching…").waitFor();
  await eventually(() =>
    picker
      .locator("p.row")
      .first()
      .evaluate((row) => getComputedStyle(row).opacity),
  ).toBe("0.2");
  answer();
  await eventually(() => picker.getByRole("link").allTextContents()).toEqual(["invoice 2"]);
});
