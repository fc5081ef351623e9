import { beforeAll, expect, test } from "vitest";
import { browserOnService, eventually, region } from "./browser.ts";

const app = browserOnService();
const shows = (text) => app.page.getByText(text).first().waitFor();
const follow = (name, within = app.page) => within.getByRole("link", { name }).first().click();

const trial = (task_id, reward, tool, order) => ({
  task_id,
  reward,
  messages: [
    { role: "user", content: `Please deal with <b>${order}</b>.` },
    {
      role: "assistant",
      tool_calls: [{ id: "c1", type: "function", function: { name: tool, arguments: JSON.stringify({ order }) } }],
    },
    { role: "tool", tool_call_id: "c1", content: "Done." },
    { role: "assistant", content: "That is done." },
  ],
});

beforeAll(async () => {
  await app.service.json("/api/v1/samples", { method: "POST" });
  const trials = [trial("a", 1, "refund_order", "ORD-7731"), trial("a", 0, "cancel_order", "ORD-7731")];
  await app.service.importFile("trials.json", JSON.stringify(trials));
}, 120_000);

test("an SRE goes from an incident to its cause and its blast radius in three clicks", async () => {
  const { page } = app;
  await page.goto("/incidents");
  await follow("deploy_production relies on something that has since changed", region(page, "Likely causes"));
  await follow("Open the cause");
  expect(await region(page, "Where it likely began").textContent()).toContain("deploy_production");
  await follow(/^Runs that read \S+config at version/, region(page, "Blast radius"));

  const touched = region(page, "Touched runs").getByRole("row").filter({ hasText: "agent v1" });
  expect(await touched.getByRole("cell").nth(0).textContent()).toContain("staging matches the configuration");
  expect(await touched.getByRole("cell").nth(1).textContent()).toContain("deploy_production Irreversible");
  await page.reload();
  await shows("1 run read");
});

test("a lead stands apart from the causes, and a bad filter is explained", async () => {
  const { page } = app;
  await page.goto("/incidents");
  await shows("3 of 6 runs failed: 2 with a likely cause, and 1 with no clear one.");
  await follow("cancel_order", region(page, "Leads"));
  await shows("A lead, not a cause");
  await page.getByLabel("Since").fill("soon");
  await page.keyboard.press("Enter");
  await shows('"soon" is not a time');
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("400")]);
  await page.goBack();
  await eventually(() => page.getByLabel("Since").inputValue()).toBe("");
});
