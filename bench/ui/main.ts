// How soon a large run's page is of use, and how it scrolls. Usage: npm run bench -- ui [EVENTS]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { Opening } from "@headwater/model";
import { median, quantile } from "d3";
import { type Browser, chromium, type Page } from "playwright-core";
import { whole } from "../support/report.ts";
import { longRun } from "./long-run.ts";

/** Loaded in turn with the large run, to show what the machine takes for any page. */
const SMALL_RUN = 100;
const LOADS = 5;
const FRAMES = 240;
const PIXELS_A_FRAME = 30;
const GRAPH = ".graph-pane[aria-busy=false] .node";
const VIEWS = [
  ["the summary", "view=summary", "body:has(.verdict) .evidence blockquote"],
  ["the steps", "view=steps", ".step-list .virtual-rows a"],
  ["a search of the steps", "view=steps&find=ORD-100040", ".step-list .virtual-rows a"],
  ["the conversation", "view=conversation", ".turn .fields"],
  ["the live state", "view=state", ".run-state .event-link"],
  ["the effects to audit", "view=audit", ".sheet .entries .event-link"],
  ["an audit record", "view=audit&of=refund_order", ".audit-record"],
  ["the slice", "view=slice", ".slice-view .virtual-rows a"],
  ["the drift", "view=drift", ".drift-plots"],
  ["the expansion", "view=expansion", ".round"],
];

/** From navigation, with an empty cache, to the first frame that has the evidence and the lit graph. */
async function open(browser: Browser, url: string): Promise<{ page: Page; ms: number }> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(`${url}?view=graph`, { waitUntil: "commit" });
  return { page, ms: await shown(page, `body:has(.evidence) ${GRAPH}[data-slice]`) };
}

/** Looks on every frame, since Playwright's own waits look less and less often. */
function shown(page: Page, selector: string): Promise<number> {
  return page.evaluate(`(async () => {
    while (!document.querySelector("${selector}")) {
      if (document.querySelector(".state[role=alert]")) throw new Error(document.body.innerText);
      await new Promise(requestAnimationFrame);
    }
    return performance.now();
  })()`);
}

async function timed(what: string, act: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  await act();
  console.log(`${what}: ${whole(performance.now() - start)} ms`);
}

async function scroll(what: string, page: Page, selector: string): Promise<void> {
  const gaps: number[] = await page.evaluate(`(async () => {
    const scroller = document.querySelector("${selector}");
    const frame = () => new Promise(requestAnimationFrame);
    const gaps = [];
    scroller.scrollTop = 0;
    for (let last = await frame(); gaps.length < ${FRAMES}; ) {
      scroller.scrollTop += ${PIXELS_A_FRAME};
      const now = await frame();
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  })()`);
  console.log(
    `Scrolling ${what}: median frame ${whole(median(gaps))} ms, 95th percentile ${whole(quantile(gaps, 0.95))} ms`,
  );
}

const read = async (url: string): Promise<string> => (await fetch(url)).text();

/** Gives the run's path, once the server is at rest. */
async function send(server: string, events: number): Promise<string> {
  const spans = longRun(events);
  for (let at = 0; at < spans.length; at += 20_000) {
    const body = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: spans.slice(at, at + 20_000) }] }] });
    const reply = await fetch(`${server}/v1/traces`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    if (!reply.ok) throw new Error(`The server refused the spans: ${await reply.text()}`);
  }
  while (!/^headwater_analysis_lag_seconds 0$/m.test(await read(`${server}/metrics`)))
    await new Promise((resolve) => setTimeout(resolve, 500));
  return `/runs/${(spans[0] as { traceId: string }).traceId}`;
}

/** Each by its address, with an empty cache, until its content is on the page. */
async function openViews(browser: Browser, url: string): Promise<void> {
  for (const [what, search, selector] of VIEWS) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(`${url}?${search}`, { waitUntil: "commit" });
    const ms = await shown(page, selector);
    const bytes: number = await page.evaluate(`performance.getEntriesByType("resource")
      .filter(({ name }) => name.includes("/api/"))
      .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0)`);
    console.log(`Opening ${what}: ${whole(ms)} ms, ${whole(bytes / 1e3)} kB of data`);
    if (what === "the conversation") await scroll(what, page, ".turns");
    if (what === "the slice") await scroll(what, page, ".slice-view .virtual-rows");
    await page.close();
  }
}

async function measure(browser: Browser, server: string, events: number): Promise<void> {
  const small = await send(server, SMALL_RUN);
  const run = await send(server, events);
  const first = await open(browser, server + run);
  await first.page.close();
  const { totals }: Opening = JSON.parse(await read(`${server}/api/ui${run}/opening`));
  console.log(`${whole(totals.events)} events, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
  console.log(`First visit: ${whole(first.ms)} ms`);

  const loads = [
    { what: "First useful view", path: run, times: [] as number[] },
    { what: `The same for ${SMALL_RUN} events`, path: small, times: [] as number[] },
  ];
  for (let turn = 0; turn < LOADS; turn++) {
    for (const { path, times } of loads) {
      const { page, ms } = await open(browser, server + path);
      times.push(ms);
      await page.close();
    }
  }
  for (const { what, times } of loads)
    console.log(`${what}: median ${whole(median(times))} ms, of ${times.map(whole).join("; ")}`);

  const { page } = await open(browser, server + run);
  const fetched: { name: string; startTime: number; duration: number; decodedBodySize: number }[] = await page.evaluate(
    `performance.getEntriesByType("resource").map((entry) => entry.toJSON())`,
  );
  for (const { name, startTime, duration, decodedBodySize } of fetched)
    console.log(
      `  ${name.split("/").at(-1)}: ${whole(decodedBodySize / 1e3)} kB, at ${whole(startTime)} ms for ${whole(duration)} ms`,
    );
  await scroll("the graph", page, ".graph-scroller");
  await timed("Choosing another step", async () => {
    await page.locator(GRAPH).first().click();
    await shown(page, `${GRAPH}[aria-current][data-slice=target]`);
  });
  await timed("Folding by round", async () => {
    await page.getByLabel("Fold", { exact: true }).selectOption("round");
    await shown(page, `${GRAPH}.fold`);
  });
  await timed("Opening the timeline", async () => {
    await page.getByText("More", { exact: true }).click();
    await page.getByRole("link", { name: "Timeline" }).click();
    await shown(page, ".timeline .virtual-rows a");
  });
  await scroll("the timeline's rows", page, ".timeline .virtual-rows");
  await page.close();
  await openViews(browser, server + run);
  console.log(`The whole report: ${whole((await read(`${server}/api/v1${run}/report`)).length / 1e6)} MB`);
}

execFileSync(process.execPath, ["scripts/ensure-built.mjs"], { stdio: "inherit" });
const onPath = process.env.PATH?.split(delimiter).flatMap((folder) =>
  ["chromium", "chromium-headless-shell"].map((name) => join(folder, name)),
);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_PATH ?? onPath?.find((path) => existsSync(path)),
  args: ["--disable-gpu"],
});
const data = mkdtempSync(join(tmpdir(), "headwater-bench-"));
const server = spawn(process.execPath, ["dist/headwater.js", "serve", "--port", "0", "--data", data], {
  stdio: ["ignore", "pipe", "inherit"],
});
const ended = once(server, "close");
try {
  const url = await new Promise<string>((resolve, reject) => {
    server.stdout.on("data", (line) => /http:\/\/\S+:\d+/.exec(`${line}`)?.forEach((address) => void resolve(address)));
    ended.then(() => reject(new Error("The server did not start.")));
  });
  await measure(browser, url, Number(process.argv[2] ?? 100_000));
} finally {
  server.kill();
  await Promise.all([browser.close(), ended]);
  rmSync(data, { recursive: true, force: true });
}
