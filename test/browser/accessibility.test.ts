import axe from "axe-core";
import { beforeAll, describe, expect, test } from "vitest";
import { otlpSpan, sendSpans, toolSpan } from "../support/spans.ts";
import { browserOnService, openView } from "./browser.ts";

const app = browserOnService();
const MINUTES = 60_000;

const settled = () =>
  app.page.waitForFunction(() => document.querySelector("h1") && !document.querySelector(".loading, [aria-busy=true]"));

/** The serious and critical violations on the open page, with its folds opened, in light and in dark. */
async function violations() {
  const { page } = app;
  await settled();
  await page.locator("details").evaluateAll((folds) => {
    for (const fold of folds) fold.setAttribute("open", "");
  });
  await settled();
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const found = [];
  // Only the rules about colour can tell dark from light.
  for (const [colorScheme, runOnly] of [["light"], ["dark", ["color-contrast", "link-in-text-block"]]]) {
    await page.emulateMedia({ colorScheme });
    const options = JSON.stringify({ runOnly, preload: false, resultTypes: ["violations"] });
    const result = await page.evaluate(`axe.run(${options}).then(({ violations }) => ({ violations }))`);
    for (const { id, impact, nodes } of result.violations) {
      if (impact !== "serious" && impact !== "critical") continue;
      found.push(`${id} at ${page.url()} in ${colorScheme}: ${nodes[0].html}\n${nodes[0].failureSummary}`);
    }
  }
  return found;
}

/** Follows each link of a bar, so that a new screen or view is checked without being listed here. */
async function checkEachOf(bar) {
  await settled();
  const links = app.page.getByRole("navigation", { name: bar, exact: true }).getByRole("link");
  const names = await links.allTextContents();
  expect(names.length).toBeGreaterThan(2);
  const found = [];
  for (const name of names.filter((name) => name !== "Headwater")) {
    const link = links.filter({ hasText: name }).first();
    await link.click();
    await link.and(app.page.locator("[aria-current=page]")).waitFor();
    found.push(...(await violations()));
  }
  expect(found).toEqual([]);
}

test("the empty install passes, and a planted fault does not", async () => {
  const { page } = app;
  await page.goto("/");
  await page.getByText("No runs yet").waitFor();
  expect(await violations()).toEqual([]);
  await page.locator("main").evaluate((main) => main.append(document.createElement("button")));
  expect(await violations()).toEqual([expect.stringContaining("button-name")]);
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

  test("an incident, a blast radius, a diff, a filtered list and an unfinished run pass", async () => {
    const found = [];
    for (const path of [
      `/incidents?incident=${showcase.incident}`,
      "/blast-radius?tool=deploy_production",
      `/diff?a=${showcase.failed}&b=${showcase.completed}`,
      "/runs?service=release-agent&status=failed",
      "/runs/live?view=state",
      "/runs/live?view=audit",
    ]) {
      await app.page.goto(path);
      found.push(...(await violations()));
    }
    expect(found).toEqual([]);
  });

  test("a run passes on its evidence, and in each of its views and panels", async () => {
    const { page, service } = app;
    const { attribution } = await service.json(`/api/v1/runs/${showcase.failed}/report`);
    await page.goto(`/runs/${showcase.failed}`);
    const found = await violations();
    const names = await page
      .locator(".views-bar a")
      .evaluateAll((links) => links.map((link) => link.firstChild.textContent));
    expect(names.length).toBeGreaterThan(8);
    await page.goto(`/runs/${showcase.failed}?event=${attribution.suspects[0].event}`);
    for (const name of names.slice(1)) {
      await openView(page, name);
      found.push(...(await violations()));
    }
    await page.getByRole("link", { name: "Inspector" }).click();
    expect([...found, ...(await violations())]).toEqual([]);
  });
});
