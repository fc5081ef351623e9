import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { startService } from "../support/service.ts";

const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

/** The text of the file that the button saves. */
export async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await download.path(), "utf8");
}

function launchBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM_PATH ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("The browser tests need Chromium: put it on PATH, or set CHROMIUM_PATH.");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--disable-gpu",
    ],
  });
}

/** A page, and a list of what it should never do: log an error, throw, open a dialog or ask another host. */
async function openPage(browser, baseURL) {
  const page = await browser.newPage({ baseURL, viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on("request", (request) => request.url().startsWith(`${baseURL}/`) || faults.push(`asked ${request.url()}`));
  return { page, faults };
}

/** One service and one browser for a test file, and a new page for each test, which fails on any fault left in `faults`. */
export function browserOnService(serviceOptions = {}) {
  const app = { service: undefined, page: undefined, faults: [] };
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
    app.service = await startService(serviceOptions);
  });
  afterAll(() => Promise.all([browser?.close(), app.service?.stop()]));
  beforeEach(async () => {
    Object.assign(app, await openPage(browser, app.service.url));
  });
  afterEach(async () => {
    await app.page.close();
    expect(app.faults).toEqual([]);
  });
  return app;
}

export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 100 });

/** Imports a transcript, and opens the page of its first run. */
export async function openRun({ service, page }, name, content, search = "") {
  const { runIds } = await service.importFile(name, content);
  await page.goto(`/runs/${encodeURIComponent(runIds[0])}${search}`);
}

export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** The graph, once its layout and its slice have arrived. */
export const graphOf = (page) => region(page, "Dependency graph").and(page.locator("[aria-busy=false]"));

export const stepNamed = (page, name) =>
  graphOf(page).locator(".node", { has: page.locator("strong").getByText(name, { exact: true }) });

export const argumentRow = (page, name) =>
  region(page, "Arguments")
    .getByRole("row")
    .filter({ has: page.getByRole("rowheader").getByText(name, { exact: true }) });

/** Opens one of a run's views, by way of "More" if it has no tab. */
export async function openView(page, name) {
  const bar = page.getByRole("navigation", { name: "Views" });
  await bar.waitFor();
  const link = bar.getByRole("link", { name: new RegExp(`^${name}`) });
  if (!(await link.isVisible())) await bar.getByText("More", { exact: true }).click();
  await link.click();
}
