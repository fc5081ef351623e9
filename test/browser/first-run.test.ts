import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { browserOnService, graphOf, region } from "./browser.ts";

describe("an engineer", () => {
  const app = browserOnService();

  test("runs the snippet that the empty install shows, sees the run appear, and opens it", async () => {
    const { page } = app;
    await page.goto("/runs");
    await page.getByText("TypeScript", { exact: true }).click();
    const contents = await page.locator("details[open] pre").last().innerText();
    // In place of installing the packed SDK, the import is pointed at its source.
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: process.cwd() },
      alias: { "@headwater/sdk": "./sdk/src/index.ts" },
      bundle: true,
      external: ["@opentelemetry/*"],
      platform: "node",
      format: "esm",
      write: false,
    });
    execFileSync(process.execPath, ["--input-type=module"], { input: outputFiles[0].text, env: {}, timeout: 20_000 });

    await page
      .getByRole("list", { name: "Runs" })
      .getByRole("link", { name: /^Completed first run my-agent/ })
      .click();
    await region(page, "What happened").getByRole("link", { name: "find_order" }).click();
    await region(page, "Arguments").getByText("ORD-58461").first().waitFor();
  });
});

describe("a visitor", () => {
  const app = browserOnService();

  test("from an empty install to the sample's cause, shown apart from its surface", async () => {
    const { page, service } = app;
    await page.goto("/");
    await page.getByText(`OTEL_EXPORTER_OTLP_ENDPOINT=${service.url}`).waitFor();
    await page.getByRole("button", { name: "Add sample runs" }).click();
    await page.getByRole("link", { name: "Runs", exact: true }).click();
    await page
      .getByRole("list", { name: "Runs" })
      .getByRole("link", { name: /^Failed/ })
      .first()
      .click();

    const { attribution, events } = await service.json(`/api/v1${new URL(page.url()).pathname}/report`);
    const stepOf = (id) => events.find((event) => event.id === id).step;
    const cause = stepOf(attribution.suspects[0].event);
    const surface = stepOf(attribution.surface);
    expect(cause).toBeLessThan(surface);

    await page.getByText(attribution.summary).waitFor();
    const number = (within) => within.locator(".step").textContent();
    expect(await number(region(page, "Where it likely began"))).toBe(`Step ${cause}`);
    expect(await number(region(page, "Where it showed"))).toBe(`Step ${surface}`);
    expect(await region(page, "Suspects").textContent()).toContain(attribution.suspects[0].reasons[0]);
    await page.getByRole("link", { name: "See the causal path" }).click();
    expect(await number(graphOf(page).locator(".node", { hasText: "Likely cause" }))).toBe(`Step ${cause}`);
    expect(await number(graphOf(page).locator(".node", { hasText: "Failure" }))).toBe(`Step ${surface}`);
  });
});
