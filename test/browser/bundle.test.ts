import { expect, test } from "vitest";
import { verifyBundle } from "../../cli/src/audit/verify-bundle.ts";
import { awkwardRun } from "../support/bundles.ts";
import { sendSpans } from "../support/spans.ts";
import { browserOnService, saved } from "./browser.ts";

const app = browserOnService();

test("the Audit view exports both forms, shows a refusal, and the page shows a trace's markup as text", async () => {
  const { page, service, faults } = app;
  const spans = awkwardRun("awkward");
  await sendSpans(service, spans);
  await page.goto("/runs/awkward?view=audit");
  expect(verifyBundle(await saved(page, "Export signed bundle"), "It", [])).toMatchObject({
    verified: true,
    bundle: { event: null },
  });
  await page.getByRole("region", { name: "Effects to audit" }).getByRole("link", { name: "send_payment" }).click();
  await page.getByRole("article", { name: "Audit record" }).waitFor();
  const html = await saved(page, "Export as a web page");
  expect(verifyBundle(html, "It", [])).toMatchObject({ verified: true, bundle: { event: spans.at(-1).spanId } });

  await page.route("**/bundle?*", (route) => route.fulfill({ status: 409, json: { detail: "It is not intact." } }));
  await page.getByRole("button", { name: "Export signed bundle" }).click();
  expect(await page.getByRole("alert").textContent()).toBe("The export failed. It is not intact.");
  await expect.poll(() => faults).toEqual([expect.stringContaining("409")]);
  faults.length = 0;

  await page.goto("about:blank");
  await page.setContent(html);
  expect(await page.locator("body").innerText()).toContain('"</script><img src=x onerror=\\"alert(1)\\">\\u202e$&"');
  expect(await page.locator("img").count()).toBe(0);
});
