import { expect, test } from "vitest";
import { otlpSpan, sendSpans } from "../support/spans.ts";
import { browserOnService, eventually, region } from "./browser.ts";

const app = browserOnService();

const chat = (topic, more = {}) => ({
  messages: [
    { role: "user", content: `Tell me about ${topic}.` },
    { role: "assistant", content: "There is little to tell." },
  ],
  ...more,
});
const shows = (text) => app.page.getByText(text).first().waitFor();
const rows = () => app.page.getByRole("list", { name: "Runs" }).getByRole("link");

test("new runs appear unasked, and can be filtered and paged, with Back", async () => {
  const { page, service } = app;
  await page.goto("/runs");
  await shows("No runs yet");
  const many = Array.from({ length: 59 }, (_, at) => chat(`topic ${at}`));
  await service.importFile("many.json", JSON.stringify(many));
  await service.importFile("otters.json", JSON.stringify(chat("otters", { reward: 0 })));
  await shows("50 of 60 runs");
  await shows("No times in the source");

  const scrolled = () => page.locator(".virtual-rows").evaluate((list) => list.scrollTop);
  await page.locator(".virtual-rows").evaluate((list) => list.scrollTo(0, 62 * 30));
  // A real click would scroll the list if the histogram appeared just then.
  await page.locator("[aria-posinset='33'] a").dispatchEvent("click");
  await region(page, "Explanation").waitFor();
  await page.goBack();
  await eventually(scrolled).toBe(62 * 30);

  await page.getByRole("link", { name: "Older" }).click();
  await shows("10 of 60 runs");
  await page.getByLabel("Status").selectOption("failed");
  await eventually(() => rows().allTextContents()).toEqual([expect.stringContaining("otters")]);
  await page.goBack();
  await shows("10 of 60 runs");

  await page.keyboard.press("/");
  await page.keyboard.type("otters");
  await eventually(() => rows().count()).toBe(1);
  await page.keyboard.type(" 100%");
  await shows("No run matches");
  await page.reload();
  expect(await page.getByRole("searchbox").inputValue()).toBe("otters 100%");
  await page.goBack();
  await shows("10 of 60 runs");
});

test("a dropped file is imported once, and a bad file is named without costing the good one", async () => {
  const { page } = app;
  await page.goto("/");
  const text = JSON.stringify(chat("herons"));
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "herons.json"));
    return transfer;
  }, text);
  await page.getByRole("heading", { name: "Inbox", exact: true }).dispatchEvent("drop", { dataTransfer });
  await shows("Imported 1 run from herons.json");

  const file = (name, content) => ({ name, mimeType: "application/json", buffer: Buffer.from(content) });
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Import a file" }).click();
  await (await choosing).setFiles([file("broken.json", "{oops"), file("herons.json", text)]);
  await shows("Could not import broken.json");
  await shows("Nothing new in herons.json");
  await shows("Imported 1 run from herons.json");
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("400")]);
  await page.getByRole("link", { name: "Open the run" }).first().click();
  await shows("There is little to tell.");
  await eventually(() => page.getByText("Nothing new in").count()).toBe(0);
});

test("runs are narrowed by a facet, by a brushed range of time, and to the lost ones", async () => {
  const { page, service } = app;
  const run = (name, hour, more = {}) =>
    otlpSpan({ name, at: hour * 3600, attributes: { "headwater.kind": "run", "headwater.run.id": name, ...more } });
  const silent = { "headwater.announces": "00000000000000aa", "headwater.heartbeat_ms": 300 };
  await sendSpans(service, [run("dawn", 0), run("morning", 2), run("dusk", 12, silent)]);
  await page.goto("/runs");
  await region(page, "Service").getByRole("link", { name: "shop 3" }).click();
  await eventually(() => rows().count()).toBe(3);

  const bars = page.getByRole("slider", { name: "Runs over time: at most 1 in one period" });
  const { x, y, width } = await bars.boundingBox();
  await page.mouse.move(x + width / 2, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + width / 10, y + 20);
  await page.mouse.up();
  await eventually(() => rows().allTextContents()).toEqual([expect.stringContaining("morning")]);
  await page.getByRole("link", { name: "Remove Since" }).click();
  await eventually(() => rows().count()).toBe(2);

  await page.goto("/runs?service=shop");
  await bars.waitFor();
  await page.getByRole("link", { name: "Remove Service" }).focus();
  for (const key of ["Tab", "Home", "Shift+End", "Shift+ArrowLeft"]) await page.keyboard.press(key);
  expect(await bars.getAttribute("aria-valuetext")).toContain("2 runs, 0 failed");
  await page.keyboard.press("Enter");
  await eventually(() => rows().locator("strong").allTextContents()).toEqual(["morning", "dawn"]);

  await page.goto("/runs");
  await page.getByRole("link", { name: "1 lost" }).click();
  await eventually(() => rows().allTextContents()).toEqual([expect.stringMatching(/^Lost/)]);
});

test("a mistyped time stays in its form, and Back leaves a list as open as it was", async () => {
  const { page, service } = app;
  await page.goto("/runs");
  await page.getByLabel("Since", { exact: true }).fill("soon");
  await page.keyboard.press("Enter");
  await shows('"soon" is not a time');
  expect(await page.getByLabel("Since", { exact: true }).inputValue()).toBe("soon");

  const tasks = [..."abcdefg"].map((task_id) => chat(`task ${task_id}`, { task_id }));
  await service.importFile("tasks.json", JSON.stringify(tasks));
  await page.goto("/runs");
  expect(app.faults.splice(0).filter((fault) => !fault.includes("400"))).toEqual([]);
  await region(page, "Task").getByRole("button", { name: "Show 2 more" }).click();
  await rows().first().click();
  await region(page, "Explanation").waitFor();
  await page.goBack();
  await eventually(() => region(page, "Task").getByRole("link").count()).toBe(7);
});

test("a point of a trend leads to its runs, and a time is typed and pasted in the reader's zone", async () => {
  const { page, service } = app;
  const call = (name, hour, model, usd) =>
    otlpSpan({
      at: hour * 3600,
      attributes: {
        ...{ "gen_ai.operation.name": "chat", "gen_ai.request.model": model, "headwater.cost_usd": usd },
        ...{ "user.id": name, tenant: "north" },
      },
    });
  // In Los Angeles the first three are on 14 November, and in UTC only the first is.
  await sendSpans(service, [
    call("ana", 0, "big", 2),
    call("bo", 3, "big", 5),
    call("cy", 4, "small", 1),
    call("di", 30, "big", 3),
  ]);
  const browser = await page.context().newCDPSession(page);
  await browser.send("Emulation.setTimezoneOverride", { timezoneId: "America/Los_Angeles" });
  const users = async () => (await rows().allTextContents()).map((row) => /· (ana|bo|cy|di)/.exec(row)?.[1]);

  await page.goto("/trends?split=model&interval=day&until=2023-11-20");
  await page.getByLabel("Value").fill("tenant=north");
  await page.keyboard.press("Enter");
  await eventually(() => region(page, "Groups").getByRole("rowheader").allTextContents()).toEqual(["big", "small"]);
  await shows("Cohorts appear when");
  const chart = page.getByRole("slider", { name: "Cost over time" });
  await chart.press("Home");
  expect(await chart.getAttribute("aria-valuetext")).toBe(
    "big: $7.00, 2023-11-14 00:00 -08:00 to 2023-11-15 00:00 -08:00",
  );
  await chart.press("Enter");
  await eventually(users).toEqual(["bo", "ana"]);

  await page.goto("/runs?attribute=tenant%3Dnorth");
  async function between(time) {
    for (const end of ["Since", "Until"]) await page.getByLabel(end, { exact: true }).fill(time);
    await page.keyboard.press("Enter");
  }
  await between("2023-11-14");
  await eventually(users).toEqual(["cy", "bo", "ana"]);
  await between(await rows().nth(1).locator(".run-time > span").first().textContent());
  await eventually(users).toEqual(["bo"]);
});
