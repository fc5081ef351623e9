import { beforeAll, describe, expect, test } from "vitest";
import { otlpSpan, sendSpans, toolSpan } from "../support/spans.ts";
import { browserOnService, openView } from "./browser.ts";
import { settled, violations } from "./violations.ts";

const app = browserOnService();
const MINUTES = 60_000;

/** Follows each link of a bar, so that a new screen or view is checked without being listed here. */
async function checkEachOf(bar) {
  await settled(app.page);
  const links = app.page.getByRole("navigation", { name: bar, exact: true }).getByRole("link");
  const names = await links.allTextContents();
  expect(names.length).toBeGreaterThan(2);
  const found = [];
  for (const name of names.filter((name) => name !== "Headwater")) {
    const link = links.filter({ hasText: name }).first();
    await link.click();
    await link.and(app.page.locator("[aria-current=page]")).waitFor();
    found.push(...(await violations(app.page)));
  }
  expect(found).toEqual([]);
}

test("the empty install passes, and a planted fault does not", async () => {
  const { page } = app;
  await page.goto("/");
  await page.getByText("No runs yet").waitFor();
  expect(await violations(app.page)).toEqual([]);
  await page.locator("main").evaluate((main) => main.append(document.createElement("button")));
  expect(await violations(app.page)).toEqual([expect.stringContaining("button-name")]);
});

// With people signed in, and its dialogs open, it is checked in sign-on.test.ts.
test("each section of the admin's page passes", async () => {
  await app.page.goto("/admin");
  await checkEachOf("Admin");
});

describe("with the samples", { timeout: 5 * MINUTES }, () => {
  const showcase = { failed: "", completed: "", incident: "" };
  beforeAll(async () => {
    await app.service.json("/api/ui/samples", { method: "POST" });
    const attributes = {
      "headwater.kind": "run",
      "headwater.run.id": "live",
      "headwater.announces": "00000000000000aa",
    };
    const root = otlpSpan({ seconds: 0, attributes });
    const write = toolSpan("write_file", { content: "A long file.\n".repeat(200) }, "ok", {
      traceId: root.traceId,
      parentSpanId: root.spanId,
    });
    await sendSpans(app.service, [root, write]);
    for (const { status, id, incident } of (await app.service.json("/api/v1/runs?service=release-agent")).runs) {
      showcase[status] = id;
      if (status === "failed") showcase.incident = incident;
    }
  }, 2 * MINUTES);

  test("every screen in the main bar passes", async () => {
    await app.page.goto("/");
    await checkEachOf("Main");
  });

  test("an incident, a blast radius, a diff, a filtered list, the parts of trends and an unfinished run pass", async () => {
    const found = [];
    for (const path of [
      `/incidents?incident=${showcase.incident}`,
      "/blast-radius?tool=deploy_production",
      `/diff?a=${showcase.failed}&b=${showcase.completed}`,
      "/runs?service=release-agent&status=failed",
      "/trends?part=cohorts&split=tool",
      "/trends?part=survival&split=agent&measure=runs",
      "/trends?part=scorecard&service=release-agent",
      "/runs/live?view=state",
      "/runs/live?view=audit",
    ]) {
      await app.page.goto(path);
      found.push(...(await violations(app.page)));
    }
    expect(found).toEqual([]);
  });

  test("a run passes on its evidence, and in each of its views and panels", async () => {
    const { page, service } = app;
    const { attribution } = await service.json(`/api/v1/runs/${showcase.failed}/report`);
    await page.goto(`/runs/${showcase.failed}`);
    const found = await violations(app.page);
    const names = await page
      .locator(".views-bar a")
      .evaluateAll((links) => links.map((link) => link.firstChild.textContent));
    expect(names.length).toBeGreaterThan(8);
    await page.goto(`/runs/${showcase.failed}?event=${attribution.suspects[0].event}`);
    for (const name of names.slice(1)) {
      await openView(page, name);
      found.push(...(await violations(app.page)));
    }
    await page.getByRole("link", { name: "Inspector" }).press("Enter");
    expect([...found, ...(await violations(app.page))]).toEqual([]);
  });
});
