import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { longRun } from "../../bench/ui/long-run.ts";
import { browserOnService, eventually, graphOf, openRun, openView, region, stepNamed } from "./browser.ts";

const app = browserOnService();
const FERRY = readFileSync(new URL("fixtures/ferry-booking.json", import.meta.url));
const timelineOf = (page) => region(page, "Timeline").and(page.locator("[aria-busy=false]"));
const otlp = (spans) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

test("the graph folds, a fold opens by keyboard, and the address holds both", async () => {
  const { page } = app;
  await openRun(app, "ferry-booking.json", FERRY, "?view=graph&all=true");
  await page.getByLabel("Fold", { exact: true }).selectOption("loop");
  const fold = graphOf(page).locator(".fold", { hasText: "1 effect" });
  await fold.waitFor();
  expect(await stepNamed(page, "book_crossing").count()).toBe(0);

  await fold.press("Enter");
  await stepNamed(page, "book_crossing").waitFor();
  await page.reload();
  await stepNamed(page, "book_crossing").click();
  await region(page, "Arguments").waitFor();
  await graphOf(page).locator(".fold[aria-expanded=true]").click();
  await fold.waitFor();
  await page.goBack();
  await eventually(() => stepNamed(page, "book_crossing").getAttribute("aria-current")).toBe("true");
});

test("the timeline says that a transcript has no times, and shares the selection", async () => {
  const { page } = app;
  await openRun(app, "ferry-booking.json", FERRY);
  await openView(page, "Timeline");
  await timelineOf(page).getByText("The source has no real times").waitFor();
  await page.getByRole("list", { name: "Tool lane" }).getByRole("link", { name: "book_crossing" }).click();
  await region(page, "Arguments").waitFor();
  await timelineOf(page).locator(".event-row[aria-current]").press("ArrowUp");
  await page.getByRole("list", { name: "Plan lane" }).locator("[aria-current]").waitFor();
  await page.getByRole("link", { name: "Graph", exact: true }).click();
  await eventually(() => graphOf(page).locator(".node[aria-current] strong").allTextContents()).toEqual(["Model"]);
});

test("a large run is read window by window, without its whole report", async () => {
  const { page } = app;
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await openRun(app, "long.json", otlp(longRun(3200)));
  await page.getByText("some lists on this page stop at").waitFor();
  await openView(page, "Graph");
  await stepNamed(page, "refund_order").getByText("Failure").waitFor();
  await page.getByRole("button", { name: "All steps" }).click();

  await page.getByRole("img", { name: "along the whole run" }).click({ position: { x: 1, y: 5 } });
  await graphOf(page).getByText("this is steps 1 to 250").waitFor();
  await stepNamed(page, "get_order").nth(1).click();
  await region(page, "Arguments").getByRole("link", { name: "result of get_order" }).first().waitFor();

  await openView(page, "Timeline");
  const rows = timelineOf(page).locator(".virtual-rows");
  await rows.locator("[aria-current]").waitFor();
  await rows.evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await rows.getByText("refund_order").waitFor();
  expect(await rows.getByRole("listitem").count()).toBeLessThan(100);

  await page.getByRole("list", { name: "Tool lane" }).getByRole("link", { name: "where it showed" }).click();
  await page.getByRole("list", { name: "Tool lane" }).getByRole("link", { name: "refund_order" }).waitFor();

  const open = (name) => openView(page, name);
  await open("Drift");
  await page.getByText(/The plots draw \d+ of 1,536 actions/).waitFor();
  await page.getByRole("slider").press("End");
  await page.getByRole("slider").press("ArrowLeft");
  await page.getByText("The figures are those at step 3198, get_order").waitFor();

  await open("Conversation");
  await page.getByRole("article", { name: "Step 3198," }).getByRole("link", { name: "ORD-101534" }).waitFor();

  await open("Expansion");
  await page.getByRole("heading", { name: "128 rounds took" }).waitFor();
  await page.locator(".round", { hasText: "Round 128" }).locator("[aria-current=true]").waitFor();
  await page.getByRole("button", { name: "Show 98 more" }).click();
  await page.getByText("Round 127").waitFor();

  await open("Steps");
  await page.getByRole("searchbox").fill("ORD-101534");
  await region(page, "Steps").getByText("2 steps").waitFor();

  await open("Slice");
  const members = region(page, "Slice builder").locator(".virtual-rows");
  await members.locator("[aria-current]").waitFor();
  await members.evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await members.getByText("refund_order").waitFor();

  await open("Audit");
  await page.getByRole("link", { name: "Choose another effect" }).click();
  await region(page, "Effects to audit").getByRole("link", { name: "update_order" }).last().click();
  await region(page, "Particulars").getByText("Effect, because").waitFor();
  expect(asked.filter((url) => /\/api\/v1\/.*\/(slice|why)/.test(url))).toEqual([]);
  expect(asked.filter((url) => url.endsWith("/report"))).toEqual([]);

  await open("Summary");
  await page.getByRole("link", { name: "Load them all" }).click();
  await page.getByText("some lists on this page stop at").waitFor({ state: "detached" });
});
