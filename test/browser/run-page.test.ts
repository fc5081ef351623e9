import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { AIRLINE, realTraces } from "../support/real-traces.ts";
import { EARLY_REFUND, earlyRefund, judgeEnv, scriptedModel } from "../support/scripted-model.ts";
import { argumentRow, browserOnService, eventually, graphOf, openRun, openView, region, stepNamed } from "./browser.ts";

const model = await scriptedModel();
afterAll(model.stop);
const app = browserOnService({ args: ["--judge", "--judge-quiet-seconds", "3600"], env: judgeEnv(model) });
const FERRY = readFileSync(new URL("fixtures/ferry-booking.json", import.meta.url));

async function openBooking() {
  await openRun(app, "ferry-booking.json", FERRY);
  await region(app.page, "Effects").getByRole("link", { name: "book_crossing" }).click();
  await region(app.page, "Arguments").waitFor();
  await openView(app.page, "Graph");
  await app.page.getByRole("button", { name: "All steps" }).click();
  return app.page;
}

const sliceOf = (name) => eventually(() => stepNamed(app.page, name).getAttribute("data-slice"));
const selectedStep = () => eventually(() => graphOf(app.page).locator(".node[aria-current] strong").allTextContents());

test("a booking shows where each argument came from, one click from its source", async () => {
  const page = await openBooking();
  const row = (name) => argumentRow(page, name).textContent();
  expect(await row("account_id")).toMatch(/User.*message from the user.*My account is ACC-70412/);
  expect(await row("sailing")).toMatch(/Tool or system.*result of search_sailings/);
  expect(await row("card")).toMatch(/Tool or system.*result of get_account.*cards\[0\]/);
  expect(await row("voucher")).toContain("No source");
  expect(await row("insured")).toContain("Not traced");
  expect(await region(page, "Findings").textContent()).toContain("VCH-99173");
  expect(await region(page, "On what grounds").textContent()).toContain("had read about ACC-70412");

  await argumentRow(page, "card").getByRole("link", { name: "result of get_account" }).click();
  expect(await region(page, "Result").locator("mark").textContent()).toBe("card_5530981");

  // Nothing failed, so the summary explains the worst finding.
  await openView(page, "Summary");
  expect(await region(page, "Where it likely began").textContent()).toContain("book_crossing");
});

test("choosing an effect lights its causes, and not what merely came earlier", async () => {
  const page = await openBooking();
  await sliceOf("book_crossing").toBe("target");
  await sliceOf("search_sailings").toBe("selected");
  await sliceOf("get_weather").toBe("outside");

  await page.getByRole("button", { name: "Causal path" }).click();
  await eventually(() => stepNamed(page, "get_weather").count()).toBe(0);
  await stepNamed(page, "get_account").waitFor();
  await page.getByRole("button", { name: "All steps" }).click();

  await stepNamed(page, "get_account").click();
  await sliceOf("book_crossing").toBe("outside");
  await page.getByRole("button", { name: "Impact" }).click();
  await sliceOf("book_crossing").toBe("selected");
});

test("the address holds the view, and Back undoes each choice", async () => {
  const page = await openBooking();
  await page.getByLabel("Context edges").check();
  await stepNamed(page, "get_account").click();
  await page.getByRole("link", { name: "Inspector" }).click();

  await page.reload();
  await selectedStep().toEqual(["get_account"]);
  await region(page, "Result").waitFor();
  expect(await page.getByLabel("Context edges").isChecked()).toBe(true);

  await page.goBack();
  await region(page, "What set it off").waitFor();
  await page.goBack();
  await selectedStep().toEqual(["book_crossing"]);
  await page.goBack();
  await eventually(() => page.getByLabel("Context edges").isChecked()).toBe(false);
  await page.goBack();
  await eventually(() => stepNamed(page, "get_weather").count()).toBe(0);
  await page.goBack();
  await region(page, "Effects").waitFor();
  await page.goBack();
  await region(page, "Evidence").waitFor();
});

test("the keyboard moves the selection and reaches an edge's evidence", async () => {
  const page = await openBooking();
  await stepNamed(page, "book_crossing").focus();
  await page.keyboard.press("ArrowUp");
  await selectedStep().toEqual(["Model"]);
  await page.keyboard.press("ArrowDown");
  await selectedStep().toEqual(["book_crossing"]);

  const evidence = [];
  const edges = await graphOf(page).locator(".edge[tabindex]").count();
  while (evidence.length < edges) {
    await page.keyboard.press("Tab");
    evidence.push(await page.getByRole("tooltip").textContent());
  }
  expect(evidence).toContainEqual(expect.stringMatching(/get_account gave a value to.*Inferred.*card_5530981/));
  await page.keyboard.press("Escape");
  await selectedStep().toEqual([]);
});

test("context edges are off until asked for, and the graph zooms", async () => {
  const page = await openBooking();
  const context = graphOf(page).locator(".stroke[data-kind=context]");
  const width = async () => (await stepNamed(page, "book_crossing").boundingBox()).width;
  const full = await width();
  expect(await context.count()).toBe(0);
  await page.getByRole("button", { name: "Zoom out" }).click();
  expect(await width()).toBeCloseTo(full * 0.8, 0);
  await page.getByLabel("Context edges").check();
  await eventually(() => context.count()).toBeGreaterThan(0);
});

const call = (id, name, input, result) => [
  { role: "assistant", tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }] },
  { role: "tool", tool_call_id: id, content: result },
];

test("markup in a trace stays text", async () => {
  const { page } = app;
  const markup = `<img src=x onerror="alert(7041)"><script>alert(7042)</script><b>bold</b>`;
  const messages = [{ role: "user", content: markup }, ...call("1", "send_<b>note</b>", { [markup]: markup }, markup)];
  const { headers } = await app.service.fetch("/");
  expect(headers.get("content-security-policy")).toContain("default-src 'self'");
  expect(headers.get("content-security-policy")).not.toContain("unsafe");

  await openRun(app, "<b>markup.json", JSON.stringify(messages));
  const staysText = async (within) => {
    await page.locator(within).getByText("<b>").first().waitFor();
    expect(await page.locator("main :is(img, script, b)").count()).toBe(0);
  };
  await staysText(".summary");
  await staysText(".evidence");
  await openView(page, "Steps");
  await staysText(".step-list");
  await openView(page, "Graph");
  await stepNamed(page, "send_<b>note</b>").click();
  for (const link of ["Why", "Inspector", "Runs"]) {
    await page.getByRole("link", { name: link, exact: true }).click();
    await staysText(".side-panel, .run-list");
  }
});

test("a person names a step as the cause, and then takes it back", async () => {
  const { page } = app;
  const messages = [{ role: "user", content: "Pay it." }, ...call("1", "send_payment", {}, "Error: declined")];
  await openRun(app, "payment.json", JSON.stringify(messages));
  const header = () => eventually(() => page.locator(".run-header").textContent());
  expect(await region(page, "Effects").textContent()).toMatch(/1 effect.*Step 3 send_payment\s*Failed/);

  await openView(page, "Graph");
  await stepNamed(page, "Model").click();
  await page.getByText("Annotate this step").click();
  await page.getByLabel("Your name").fill("kim");
  await page.getByLabel("Verdict").selectOption("The run failed, and it began here");
  await page.getByLabel("What went wrong").selectOption("world");
  await page.getByRole("textbox", { name: "Note" }).fill("An <b>old</b> card.");
  await page.getByRole("button", { name: "Add annotation" }).click();
  await region(page, "Annotations").getByRole("listitem").getByText("An <b>old</b> card.").waitFor();

  await openView(page, "Summary");
  expect(await region(page, "What went wrong").textContent()).toMatch(
    /^Something that the run relied on changed a person's verdict/,
  );
  expect(await region(page, "Where a person says it began").textContent()).toMatch(/Step 2 Model$/);
  await page.getByRole("link", { name: "Close" }).click();
  await page.getByText("Annotate this run").click();
  await page.getByLabel("Verdict").selectOption("The run was good");
  await page.getByRole("button", { name: "Add annotation" }).click();
  await header().toContain("Completed");
  expect(await region(page, "Annotations").getByRole("listitem").allTextContents()).toEqual([
    expect.stringContaining("Named this as the cause"),
    expect.stringMatching(/^kim.*Marked the run as good/),
  ]);
});

test("a run too large to draw says so, pans, and any step can still be reached", async () => {
  const { page } = app;
  const calls = Array.from({ length: 400 }, (_, at) => call(`c${at}`, `read_page_${at}`, {}, "nothing")).flat();
  await openRun(app, "long.json", JSON.stringify([{ role: "user", content: "Read it all." }, ...calls]), "?view=graph");
  await graphOf(page).getByText("Too large to draw whole").waitFor();
  expect(await graphOf(page).locator(".node").count()).toBeLessThanOrEqual(300);

  const scroller = page.locator(".graph-scroller");
  const { x, y } = await scroller.boundingBox();
  await page.mouse.move(x + 4, y + 300);
  await page.mouse.down();
  await page.mouse.move(x + 4, y + 100, { steps: 4 });
  await page.mouse.up();
  expect(await scroller.evaluate((element) => element.scrollTop)).toBe(200);

  await page.getByRole("link", { name: "Find any other" }).click();
  const rows = page.getByRole("list", { name: "Events" }).getByRole("link");
  await rows.first().waitFor();
  expect(await rows.count()).toBeLessThan(100);
  await page.getByRole("searchbox").fill("read_page_399");
  await rows.filter({ has: page.locator("strong", { hasText: "read_page_399" }) }).click();
  await openView(page, "Graph");
  await selectedStep().toEqual(["read_page_399"]);
});

test("an unknown run says what is wrong and where to go", async () => {
  await app.page.goto("/runs/no-such-run");
  await app.page.getByRole("alert").getByText("no-such-run").waitFor();
  await app.page.getByRole("link", { name: "Go to the runs" }).waitFor();
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("404")]);
});

test("a real airline booking shows its sources and lights them", async (context) => {
  const { page } = app;
  const runs = JSON.parse(readFileSync(realTraces(context, AIRLINE), "utf8"));
  const booking = runs.find((run) => JSON.stringify(run).includes('"name":"book_reservation"'));
  await openRun(app, "airline.json", JSON.stringify(booking));
  await region(page, "Effects").getByRole("link", { name: "book_reservation" }).first().click();

  expect(await argumentRow(page, "user_id").textContent()).toMatch(/User.*message from the user/);
  expect(await argumentRow(page, "flights[0].flight_number").textContent()).toMatch(
    /Tool or system.*result of search_/,
  );
  expect(await argumentRow(page, "payment_methods[0].payment_id").textContent()).toMatch(
    /Tool or system.*result of get_user_details/,
  );
  await openView(page, "Graph");
  await sliceOf("get_user_details").toBe("selected");
});

test("a run is not reviewed until the judge is asked, and its opinion then shows with its quotes", async () => {
  await openRun(app, "refund.json", JSON.stringify(earlyRefund()));
  const { page } = app;
  const judge = region(page, "The judge");
  expect(await judge.textContent()).toContain("has not reviewed this run");
  const header = () => eventually(() => page.locator(".run-header").textContent());
  await header().not.toContain("Needs attention");

  model.answer = () => "All is well.";
  await judge.getByRole("button").click();
  expect(await judge.getByRole("alert").textContent()).toContain("did not answer in the form");
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("502")]);

  model.answer = () => ({ faults: [{ ...EARLY_REFUND, reason: "It was <b>in transit</b>." }] });
  await judge.getByRole("button").click();
  await eventually(() => judge.getByRole("status").textContent()).toBe("The judge scripted found 1 fault.");
  const problem = region(page, "What went wrong");
  expect(await problem.textContent()).toMatch(
    /a model's opinion.*The judge scripted faults step 6.*It was <b>in transit<\/b>/,
  );
  expect(await region(page, "Evidence").locator("mark").allTextContents()).toContain("Refund only delivered orders");
  expect(await region(page, "Where the judge says it began").textContent()).toContain("refund_order");
  await header().toMatch(/Completed.*Needs attention/);
  await problem.getByRole("button", { name: "Dismiss", exact: true }).click();
  await header().not.toContain("Needs attention");
  const findings = region(page, "Findings");
  expect(await findings.textContent()).toMatch(/It was <b>in transit<\/b>.*a model's opinion/);
  expect(await findings.locator("q").allTextContents()).toContain("Refund only delivered orders");
});

test("a typed annotation outlasts Escape and a change of panel, is saved once, and gains nothing", async () => {
  const { page, service } = app;
  const messages = [{ role: "user", content: "Pay it now." }, ...call("1", "send_payment", {}, "Error: forbidden")];
  await openRun(app, "typed.json", JSON.stringify(messages), "?view=graph");
  await stepNamed(page, "send_payment").click();
  await page.getByText("Annotate this step").click();
  await page.getByLabel("Your name").fill("kim");
  await page.getByLabel("Verdict").selectOption("The run failed, and it began here");
  const note = page.getByRole("textbox", { name: "Note" });
  await note.pressSequentially("a/b p");
  await note.press("Escape");
  await page.getByRole("link", { name: "Inspector" }).click();
  await page.keyboard.press("Escape");
  await region(page, "Evidence").waitFor();
  await stepNamed(page, "send_payment").click();
  expect(await note.inputValue()).toBe("a/b p");

  const add = page.getByRole("button", { name: "Add annotation" });
  await page.route("**/annotations", (route) => route.fulfill({ status: 503, json: { detail: "Full." } }), {
    times: 1,
  });
  await add.click();
  expect(await page.getByRole("alert").textContent()).toBe("That was not saved. Full.");
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("503")]);
  await add.evaluate((button) => [button.form.requestSubmit(), button.form.requestSubmit()]);
  await eventually(() => note.inputValue()).toBe("");
  const { annotations, attribution } = await service.json(`/api/v1${new URL(page.url()).pathname}/report`);
  expect(annotations).toEqual([expect.objectContaining({ by: "kim", note: "a/b p" })]);

  await openView(page, "Summary");
  expect(attribution.suspects[0].class).not.toBe("unknown");
  expect(await region(page, "What went wrong").getByRole("heading", { level: 2 }).textContent()).toBe("The run failed");
});

test("a search reads whole payloads, never shows the last answer as its own, and keeps to failed steps", async () => {
  const { page } = app;
  const long = JSON.stringify({ notes: "filler ".repeat(200), total: 284.15 });
  const messages = [
    { role: "user", content: "Look." },
    ...call("1", "get_order", {}, long),
    ...call("2", "get_stock", {}, "Error: down"),
  ];
  await openRun(app, "search.json", JSON.stringify(messages), "?view=steps");
  const names = () => page.getByRole("list", { name: "Events" }).locator("strong").allTextContents();
  await page.getByLabel("Failed only").check();
  await eventually(names).toEqual(["get_stock"]);
  await page.getByLabel("Failed only").uncheck();
  await eventually(names).toContain("get_order");

  const held = [];
  await page.route("**/events?*text=*", (route) => held.push(route), { times: 1 });
  await page.getByRole("searchbox").fill("$284.15 ");
  await eventually(() => held.length).toBe(1);
  expect([await names(), await region(page, "Steps").getByRole("status").first().textContent()]).toEqual([[], ""]);
  await held[0].continue();
  await eventually(names).toEqual(["get_order"]);
  await page.getByRole("link", { name: "total: 284.15" }).click();
  expect(await region(page, "Result").locator("mark").textContent()).toBe("284.15");
});
