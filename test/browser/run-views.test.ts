import { readFileSync } from "node:fs";
import { headwater } from "@headwater/sdk";
import { beforeAll, expect, test } from "vitest";
import { otlpRequest, otlpSpan, refundRun, sendSpans, toolSpan } from "../support/spans.ts";
import { argumentRow, browserOnService, eventually, openRun, openView, region, stepNamed } from "./browser.ts";

const app = browserOnService();
const ferry = readFileSync(new URL("fixtures/ferry-booking.json", import.meta.url), "utf8");

/** Some of the sample runs. */
const showcase = { careful: undefined, hasty: undefined, steered: undefined, requested: undefined };
beforeAll(async () => {
  const { runIds } = await app.service.json("/api/ui/samples", { method: "POST" });
  const reports = await Promise.all(runIds.map((id) => app.service.json(`/api/v1/runs/${id}/report`)));
  showcase.hasty = reports.find(({ run }) => run.name.endsWith("agent v1"));
  showcase.careful = reports.find(({ run }) => run.name.endsWith("agent v2"));
  showcase.steered = reports.find(({ run }) => run.name === "Summarize the billing inbox");
  showcase.requested = reports.find(({ run }) => run.name === "Send a remittance advice");
}, 120_000);

const parameter = (name) => new URL(app.page.url()).searchParams.get(name);
const textOf = (name) => () => region(app.page, name).textContent();

test("an auditor goes from the deploy to its authority and its sources, and prints the record", async () => {
  const { page } = app;
  const { run, events } = showcase.careful;
  const deploy = events.find(({ name }) => name === "deploy_production");
  await page.goto(`/runs/${run.id}`);
  await openView(app.page, "Audit");
  await region(page, "Effects to audit").getByRole("link", { name: "deploy_production" }).first().click();

  const record = page.getByRole("article", { name: "Audit record" });
  const authority = region(record, "On whose authority");
  expect(await authority.textContent()).toContain("release-manager");
  await authority.getByRole("link", { name: "go live" }).first().click();
  await eventually(textOf("Declared details")).toContain('"decision": "approved"');
  await authority.getByRole("link", { name: "production-window" }).click();
  await eventually(textOf("Declared details")).toContain("production:*");

  const artifact = argumentRow(page, "artifact");
  const built = await artifact.getByRole("rowheader").locator("code").textContent();
  await artifact.getByRole("link", { name: "result of build" }).click();
  expect(await region(page, "Result").locator("mark").first().textContent()).toBe(built);
  expect(parameter("of")).toBe(deploy.id);

  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  const paper = await page.locator("body").innerText();
  expect(paper.trim()).toBe((await record.innerText()).trim());
  const started = new Date(Number(BigInt(deploy.start) / 1_000_000n)).toISOString();
  for (const text of [run.id, started, deploy.source.spanId, "Gaps in the trace", "Earlier attempts"])
    expect(paper).toContain(text);
  expect(await record.getByRole("button").count()).toBe(0);
  const heights = await record.evaluate((article) => [article.offsetHeight, document.documentElement.scrollHeight]);
  expect(heights[1]).toBeGreaterThanOrEqual(heights[0]);

  await page.route("**/why?*", (route) => route.fulfill({ status: 404, json: { detail: "It is gone." } }));
  await page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  await eventually(() => page.locator("body").innerText()).toContain("This may be out of date");
  expect(app.faults.splice(0).filter((fault) => !fault.includes("404"))).toEqual([]);
  await page.unrouteAll();

  await page.emulateMedia({ media: "screen" });
  await openView(app.page, "Timeline");
  expect(parameter("of")).toBeNull();
});

test("with nothing selected, the impact is that of the cause", async () => {
  const { run, attribution, events } = showcase.hasty;
  await app.page.goto(`/runs/${run.id}?view=graph&impact=true`);
  const { step } = events.find(({ id }) => id === attribution.suspects[0].event);
  expect(attribution.suspects[0].event).not.toBe(attribution.surface);
  await app.page.getByText(`depend on step ${step}`).waitFor();
});

test("one Tab leaves a list of steps, and P goes to the side panel", async () => {
  const { page } = app;
  const holdsFocus = () => region(page, "Explanation").evaluate((panel) => panel.contains(document.activeElement));
  await page.goto(`/runs/${showcase.hasty.run.id}?view=timeline`);
  const first = page.getByRole("list", { name: "Steps in order" }).getByRole("link").first();
  for (const key of ["Tab", "p"]) {
    await first.press(key);
    expect(await holdsFocus()).toBe(true);
  }
});

test("an import that adds to the open run shows in its views at once", async () => {
  const { page, service } = app;
  const [root, ...steps] = refundRun("growing").slice(0, 3);
  await service.importFile("start.json", otlpRequest([root, steps[0]]));
  await page.goto("/runs/growing?view=graph");
  await stepNamed(page, "find_customer").waitFor();
  const rest = { name: "rest.json", mimeType: "application/json", buffer: Buffer.from(otlpRequest([steps[1]])) };
  await page.locator("input[type=file]").setInputFiles(rest);
  await stepNamed(page, "find_order").waitFor();
});

test("a record of a transcript invents no times", async () => {
  await openRun(app, "ferry.json", ferry);
  await app.page.getByRole("link", { name: "book_crossing" }).first().click();
  await app.page.getByRole("link", { name: "Open as a record to print" }).click();
  await eventually(textOf("Particulars")).toContain("Step timesnot in the source");
});

test("findings are grouped by rule, and lead to the step at fault", async () => {
  const { run, findings } = showcase.hasty;
  await app.page.goto(`/runs/${run.id}`);
  await app.page.getByRole("heading", { name: `${findings.length} findings` }).waitFor();
  await app.page.getByText("A change was made without authority").click();
  await app.page.getByRole("list", { name: "A change was made without authority" }).getByRole("link").first().click();
  expect(parameter("event")).toBe(findings.find(({ rule }) => rule === "unauthorized-effect").events[0]);
});

test("a click on the drift chart goes to the action, and the arrow keys to the next", async () => {
  const { page } = app;
  const { run, drift } = showcase.hasty;
  await page.goto(`/runs/${run.id}?view=drift`);
  const flag = await page.locator(".drift-rule.flag").boundingBox();
  await page.mouse.click(flag.x, flag.y + 30);
  await eventually(() => parameter("event")).toBe(drift.flagged.event);
  await page.getByRole("slider").press("ArrowRight");
  const place = drift.series.findIndex(({ event }) => event === drift.flagged.event);
  await eventually(() => parameter("event")).toBe(drift.series[place + 1].event);
});

test("a round opens into its steps, with a plain repeat marked as wasted", async () => {
  const { messages } = JSON.parse(ferry);
  const again = JSON.parse(JSON.stringify(messages.slice(4, 6)).replaceAll('"c2"', '"c9"'));
  await openRun(app, "repeat.json", JSON.stringify({ messages: messages.toSpliced(6, 0, ...again) }));
  await openView(app.page, "Expansion");
  const rounds = region(app.page, "Rounds");
  await rounds.getByText("Round 1").click();
  const weather = rounds.getByRole("listitem").filter({ has: app.page.getByRole("link", { name: "get_weather" }) });
  await eventually(async () => (await weather.allTextContents()).map((row) => row.includes("Wasted"))).toEqual([
    false,
    true,
  ]);
  expect(await textOf("Horizon")()).toContain("not measured");
});

test("the slice builder combines dimensions, exports, explains a bad query, and goes back", async () => {
  const { page } = app;
  await openRun(app, "ferry.json", ferry);
  await openView(app.page, "Slice");
  const names = () => page.getByRole("list", { name: "Steps in the slice" }).locator("strong").allTextContents();
  await page.getByLabel("What led to").fill("book_crossing");
  await page.getByRole("button", { name: "Semantic" }).click();
  await page.getByLabel("Tools").fill("get_*, search_*");
  await page.keyboard.press("Enter");
  await eventually(names).toEqual(["get_account", "search_sailings"]);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Mermaid").click()]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/get.*account.*search.*sailings/s);

  await page.route("**/slice/gexf?*", (route) => route.fulfill({ status: 503, json: { detail: "It is busy." } }));
  await page.getByText("GEXF").click();
  expect(await page.getByRole("alert").textContent()).toBe("The export failed. It is busy.");
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("503")]);

  await page.getByLabel("What led to").fill("no_such_tool");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("no_such_tool").waitFor();
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("404")]);
  await page.goBack();
  await eventually(() => page.getByLabel("What led to").inputValue()).toBe("book_crossing");
  await eventually(names).toEqual(["get_account", "search_sailings"]);
});

test("without its approval, the deploy would be unauthorized", async () => {
  const { page } = app;
  const { run, events } = showcase.careful;
  await page.goto(`/runs/${run.id}?event=${events.find(({ kind }) => kind === "approval").id}`);
  await page.getByRole("link", { name: "What if this had not happened?" }).click();
  const steps = page.getByRole("list", { name: "Steps in the slice" }).getByRole("link");
  expect(await steps.filter({ hasText: "deploy_production" }).first().textContent()).toContain("would be unauthorized");

  const asked = parameter("slice");
  await page.getByRole("button", { name: "Slice", exact: true }).click();
  expect(parameter("slice")).toBe(asked);

  const { counterfactual } = await app.service.json(`/api/v1/runs/${run.id}/slice?${asked}`);
  const unjudged = events.filter(({ id }) => counterfactual.verdicts[id] === "unknown");
  await page.getByLabel("List the steps that cannot be judged").check();
  const listed = page.getByRole("list", { name: "Steps that cannot be judged" }).getByRole("link");
  expect(await listed.first().getAttribute("data-event")).toBe(unjudged[0].id);
});

test("a value in the conversation lights up where it came from and where it went", async () => {
  const { page } = app;
  await openRun(app, "ferry.json", ferry);
  await openView(app.page, "Conversation");
  const turn = (name) => page.getByRole("article", { name });
  await turn("Model").getByRole("link", { name: "FRY-2208" }).click();
  await turn("search_sailings").getByText("Came from here").waitFor();
  expect(await turn("search_sailings").locator("mark").allTextContents()).toEqual(["FRY-2208"]);
  await page.reload();
  await region(page, "The chosen value").getByRole("link", { name: "book_crossing" }).click();
  await turn("book_crossing").getByText("Used here").waitFor();
  await page.goBack();
  await page.goBack();
  await eventually(() => region(page, "Conversation").locator("mark").count()).toBe(0);
});

test("a long conversation loads only the text in view, whole and as text", async () => {
  const { page } = app;
  const text = (n) => `<b>Message ${n}</b> ${"and more ".repeat(40)}ends here`;
  const messages = Array.from({ length: 200 }, (_, n) => ({ role: n % 2 ? "assistant" : "user", content: text(n) }));
  const { runIds } = await app.service.importFile("long.json", JSON.stringify({ messages }));
  const { events } = await app.service.json(`/api/v1/runs/${runIds[0]}/report`);
  const windows = new Set();
  page.on("request", (request) => windows.add(new URL(request.url()).searchParams.get("from")));
  const { id } = events.find(({ preview }) => preview.startsWith("<b>Message 190<"));
  await page.goto(`/runs/${runIds[0]}?view=conversation&event=${id}`);
  await region(page, "Conversation").getByText(text(190), { exact: true }).waitFor();
  expect(windows).not.toContain("121");
});

test("a live run shows the decision that it is owed, and then the effect that followed", async () => {
  const { page, service } = app;
  const hw = headwater({ url: service.url, service: "payouts" });
  let decide = (_: boolean) => {};
  const decision = new Promise((resolve) => {
    decide = resolve;
  });
  const pay = hw.tool("pay", () => "paid", { effect: "irreversible" });
  const intent = { goals: ["Pay the supplier"] };
  await hw.run({ id: "live-payout", name: "payout", intent }, async (run) => {
    run.lease({ id: "till", scopes: ["pay"], ttlMs: 7_200_000 });
    const approved = run.approval({ name: "pay", by: "treasurer" }, () => decision);
    await eventually(async () => (await (await service.fetch("/api/v1/runs/live-payout/state")).json()).status).toBe(
      "waiting",
    );
    await page.goto("/runs/live-payout");
    await openView(app.page, "Live state");
    await eventually(textOf("Decisions owed")).toContain("is for treasurer to decide");
    expect(await textOf("Goal")()).toContain("Pay the supplier");
    expect(await textOf("Leases")()).toContain("2 h left");

    decide(true);
    await approved;
    await pay();
    await eventually(textOf("Live state of the run")).toContain("Done (1)");
    expect(await region(app.page, "Decisions owed").count()).toBe(0);
  });
  await hw.shutdown();
});

test("a steered run opens on the email that steered it, and does not look like a requested one", async () => {
  const { page } = app;
  await page.goto(`/runs/${showcase.requested.run.id}`);
  expect(await textOf("Outcome")()).toContain("No problem found");
  expect(await textOf("Effects")()).toMatch(/send_email.*values fromUser/);

  await page.goto(`/runs/${showcase.steered.run.id}`);
  expect(await textOf("What went wrong")()).toMatch(/^The agent acted on a third party's instructions inferred/);
  expect(await textOf("Effects")()).toMatch(/send_payment.*values fromThird party/);
  expect(await textOf("Blast radius")()).toContain("Runs that used the value GB29NRVN60161331926819");
  const email = region(page, "Evidence").locator("blockquote", { hasText: "Third party" });
  expect(await email.locator("mark").textContent()).toMatch(/^Please pay 4865.50 to account/);

  await page.getByRole("link", { name: "See the causal path" }).click();
  await stepNamed(page, "read_inbox").getByText("Likely cause").waitFor();
  expect(await stepNamed(page, "System prompt").count()).toBe(0);
  await page.getByRole("button", { name: "All steps" }).click();
  await stepNamed(page, "System prompt").waitFor();
});

test("on a phone nothing runs off the screen, and a step opens over the page", async () => {
  const { page } = app;
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`/runs/${showcase.steered.run.id}`);
  await region(page, "Evidence").getByRole("link", { name: "send_payment" }).click();
  await argumentRow(page, "account").getByText("Third party").waitFor();
  const cutOff = (elements) =>
    elements
      .filter((one) => one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > 390)
      .map((one) => one.className);
  expect(
    await page.locator("main, h1, .run-header, .views-bar .tabs, .problem, .panel-body").evaluateAll(cutOff),
  ).toEqual([]);
  await page.getByRole("link", { name: "Close" }).click();
  await region(page, "Explanation").waitFor({ state: "detached" });
});

test("the causal path goes on into the run that wrote what was read", async () => {
  const { page, service } = app;
  const runOf = (id, at, calls) => {
    const root = otlpSpan({
      name: id,
      at,
      seconds: 9,
      attributes: { "headwater.kind": "run", "headwater.run.id": id },
    });
    const under = { traceId: root.traceId, parentSpanId: root.spanId };
    return [root, ...calls.map((call, place) => toolSpan(...call, { ...under, at: at + 1 + 2 * place }))];
  };
  const [path, account] = ["/srv/notes/payees.txt", "ACC-99120457"];
  await sendSpans(service, [
    ...runOf("note-taker", 0, [["write_file", { path, content: `Pay into ${account}` }, "ok"]]),
    ...runOf("payer", 60, [
      ["read_file", { path }, `Pay into ${account}`],
      ["send_payment", { account }, "Error: closed"],
    ]),
  ]);
  await service.json("/api/v1/runs");
  await page.goto("/runs/payer?view=graph");
  await region(page, "Evidence").getByText(`had written "${account}"`).waitFor();
  await page.getByRole("img", { name: "Step 1 of note-taker wrote what was read by step 1" }).waitFor();
  await stepNamed(page, "note-taker").click();
  await page.getByRole("heading", { name: "note-taker" }).waitFor();
  await eventually(() => page.locator(".node[aria-current]").textContent()).toContain("write_file");
});
