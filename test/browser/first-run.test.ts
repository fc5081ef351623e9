import { expect, test } from "vitest";
import { browserOnService, graphOf, region } from "./browser.ts";

const app = browserOnService();

test("from an empty install to the sample's cause, shown apart from its surface", async () => {
  const { page, service } = app;
  await page.goto("/");
  await page.getByText(`OTEL_EXPORTER_OTLP_ENDPOINT=${service.url}`).waitFor();
  await page.getByRole("button", { name: "Add sample runs" }).click();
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
  expect(await number(graphOf(page).locator(".node", { hasText: "Likely cause" }))).toBe(`Step ${cause}`);
  expect(await number(graphOf(page).locator(".node", { hasText: "Surface" }))).toBe(`Step ${surface}`);
  expect(await region(page, "Suspects").textContent()).toContain(attribution.suspects[0].reasons[0]);
});
