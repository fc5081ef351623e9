import { beforeAll, expect, test } from "vitest";
import { otlpSpan, sendSpans, toolSpan } from "../support/spans.ts";
import { browserOnService, eventually, region, saved } from "./browser.ts";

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
  await app.service.json("/api/ui/samples", { method: "POST" });
  const trials = [trial("a", 1, "refund_order", "ORD-7731"), trial("a", 0, "cancel_order", "ORD-7731")];
  await app.service.importFile("trials.json", JSON.stringify(trials));
}, 120_000);

test("an SRE goes from an incident to its cause and its blast radius in two clicks", async () => {
  const { page } = app;
  await page.goto("/");
  await follow("Root cause", page.getByRole("listitem").filter({ hasText: "deploy_production relies on something" }));
  expect(await region(page, "Where it likely began").textContent()).toContain("deploy_production");
  await follow(/^Runs that read \S+config at version/, region(page, "Blast radius"));

  const touched = region(page, "Touched runs").getByRole("row").filter({ hasText: "agent v1" });
  expect(await touched.getByRole("cell").nth(0).textContent()).toContain("staging matches the configuration");
  expect(await touched.getByRole("cell").nth(1).textContent()).toContain("deploy_production Irreversible");
  await page.reload();
  await shows("1 run read");
  await follow("Show every version");
  expect(page.url()).not.toContain("version=");
});

test("a lead stands apart from the causes, and a bad filter is explained", async () => {
  const { page } = app;
  await page.goto("/");
  await shows("3 of 9 runs failed: 2 filed under an incident, and 1 with only a lead.");
  await page.getByRole("list", { name: "Leads" }).getByText("No clear cause", { exact: true }).waitFor();
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByLabel("Since").fill("soon");
  await page.keyboard.press("Enter");
  await shows('"soon" is not a time');
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("400")]);
  await page.goBack();
  await eventually(() => page.getByLabel("Since").inputValue()).toBe("");
});

test("an effect is found in the ledger as text, exported, and followed to its audit record", async () => {
  const { page } = app;
  await page.goto("/effects");
  await page.getByLabel("Tool").fill("cancel_ord*");
  await page.keyboard.press("Enter");
  await shows("1 attempt to change something.");
  expect(await region(page, "Ledger").textContent()).toContain("<b>ORD-7731</b>");

  const [, ...rows] = (await saved(page, "Export as CSV")).trim().split("\r\n");
  expect(rows).toEqual([expect.stringContaining('"cancel_order"')]);

  await follow("cancel_order");
  await page.getByRole("article", { name: "Audit record" }).waitFor();
  await eventually(() => page.getByRole("row").filter({ hasText: "ORD-7731" }).first().textContent()).toContain("User");
});

test("two picked runs are diffed, with the first difference in effects first", async () => {
  const { page } = app;
  await page.goto("/diff");
  for (const [side, tool] of [
    ["Run A", "refund_order"],
    ["Run B", "cancel_order"],
  ]) {
    const { runs } = await app.service.json(`/api/v1/runs?task=a&tool=${tool}`);
    await region(page, side).getByRole("searchbox").fill(runs[0].id);
    await eventually(() => region(page, side).getByRole("link").count()).toBe(1);
    await follow("Please deal with", region(page, side));
    if (side === "Run B") break;
    await shows("Runs of the same task");
    await eventually(() => region(page, "Run B").getByRole("link").count()).toBe(2);
  }
  expect(await region(page, "First difference in effects").textContent()).toMatch(
    /A ran refund_order.*B ran cancel_order/,
  );
  const equalRows = () => region(page, "Step by step").getByRole("rowheader", { name: "Same" }).count();
  expect(await equalRows()).toBe(0);
  await page.getByLabel("Show equal steps").click();
  await eventually(equalRows).toBeGreaterThan(0);
});

test("two versions are compared, and a task leads to a diff", async () => {
  const { page } = app;
  await page.goto("/compare");
  await shows("v2 won 1, tied 0 and lost 0 against v1");
  expect(new URL(page.url()).search).toBe("?part=cohorts&by=version&a=v1&b=v2");
  const cells = (name) => page.getByRole("row", { name }).getByRole("cell").allTextContents();
  expect(await cells(/^Pass rate/)).toEqual(["0%", "100%", "+100 points", "cannot tell", "1"]);
  expect(await cells(/^Release checkout/)).toEqual(["0 of 1 passed", "1 of 1 passed", "B", "Diff two runs"]);
  await page.getByLabel("Cohort A").selectOption("v2");
  await shows("A comparison needs two different versions");
  await page.goBack();
  await follow("Diff two runs");
  await eventually(() => region(page, "Run B").textContent()).toContain("agent v2");
});

test("survival and the scorecard show the server's figures", async () => {
  const { page, service } = app;
  const { errors, curve } = await service.json("/api/v1/survival");
  await page.goto("/survival");
  await shows(`${errors} of 9 runs met an error`);
  await page.getByText("The curve as a table").click();
  const steps = page.locator("details tbody td:first-child");
  expect(await steps.allTextContents()).toEqual(curve.map(({ step }) => `${step}`));

  const { agents } = await service.json("/api/v1/scorecard?service=release-agent");
  const { numerator, denominator } = agents[0].rates.find(({ name }) => name === "duplicate-effect");
  await page.goto("/scorecard?service=release-agent");
  const row = page.getByRole("row", { name: /^Duplicate effect/ });
  expect(await row.getByRole("cell").first().textContent()).toBe(`${numerator} of ${denominator}`);
});

test("the ledger and its CSV say that an effect went ahead after a refusal", async () => {
  const { page, service } = app;
  const root = otlpSpan({ seconds: 9, attributes: { "headwater.kind": "run" } });
  const within = { traceId: root.traceId, parentSpanId: root.spanId };
  const refusal = { "headwater.kind": "approval", "headwater.approval.decision": "rejected" };
  await sendSpans(service, [
    root,
    otlpSpan({ ...within, name: "send_payment", at: 1, attributes: refusal }),
    toolSpan("send_payment", { amount: 900 }, "ok", { ...within, at: 3 }),
  ]);
  await eventually(async () => (await service.json("/api/v1/steps?approval=rejected")).total).toBe(1);
  await page.goto("/effects");
  await page.getByRole("combobox").selectOption("rejected");
  await shows("1 attempt to change something.");
  expect(await region(page, "Ledger").textContent()).toMatch(/send_payment.*Approval rejected/);
  const csv = await saved(page, "Export as CSV");
  expect(csv).toMatch(
    /,approval,approved_by,approval_differences,approval_not_compared,inferred_shortfall,findings,arguments\r\n.*"send_payment".*,"rejected",,,,.*\r\n$/,
  );
});

test("the ledger and its CSV quote both values where the yes was to another payment", async () => {
  const { page, service } = app;
  const root = otlpSpan({ seconds: 9, attributes: { "headwater.kind": "run" } });
  const within = { traceId: root.traceId, parentSpanId: root.spanId };
  const yes = {
    "headwater.kind": "approval",
    "headwater.approval.decision": "approved",
    "headwater.input": '{"amount":90}',
  };
  await sendSpans(service, [
    root,
    otlpSpan({ ...within, name: "send_payment", at: 1, attributes: yes }),
    toolSpan("send_payment", { amount: 900 }, "ok", { ...within, at: 3 }),
  ]);
  await eventually(async () => (await service.json("/api/v1/steps?approval=mismatched")).total).toBe(1);
  await page.goto("/effects?approval=mismatched");
  await shows("1 attempt to change something.");
  const words = "amount was 90 in the request and 900 in the effect";
  expect(await region(page, "Ledger").textContent()).toMatch(new RegExp(`Approved for other values.*${words}`));
  const csv = await saved(page, "Export as CSV");
  expect(csv).toContain(`,"mismatched",,"${words}",,,"gate-bypassed (high)","{""amount"":900}"\r\n`);
});

test("a total that is a lower bound is shown as one, and its facets wait to be asked for", async () => {
  const { page } = app;
  // Only a store of some hundred thousand steps gives one.
  await page.route(/\/api\/v1\/(runs|steps)\?/, async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), totalIsLowerBound: true } }),
  );
  const counted = [];
  page.on("request", (request) => request.url().includes("/facets") && counted.push(request));
  await page.goto("/effects?tool=cancel_order");
  await shows("At least 1 attempt to change something.");
  await page.goto("/runs?text=ORD-7731");
  await shows("2 of at least 2 runs");
  expect(counted).toEqual([]);
  await page.getByRole("button", { name: "Count them" }).click();
  await follow("refund_order", page.getByRole("complementary", { name: "Facets" }));
  await shows("1 of at least 1 run");
  expect(counted).toHaveLength(1);

  // A search that is replaced is given up.
  await page.route(/text=slow/, () => {});
  await Promise.all([page.waitForRequest(/text=slow/), page.getByRole("searchbox").fill("slow")]);
  const givenUp = page.waitForEvent("requestfailed", (request) => request.url().includes("text=slow"));
  await page.getByRole("searchbox").fill("ORD");
  expect((await givenUp).failure().errorText).toMatch(/abort/i);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test('a run with the id ".." opens from the ledger, which then tells of its erasure', async () => {
  const { page, service } = app;
  const root = otlpSpan({ seconds: 9, attributes: { "headwater.kind": "run", "headwater.run.id": ".." } });
  const within = { traceId: root.traceId, parentSpanId: root.spanId, at: 1 };
  await sendSpans(service, [
    root,
    toolSpan("send_wire", {}, "ok", within),
    otlpSpan({ ...within, name: "maria.koch" }),
  ]);
  await page.goto("/effects?tool=send_wire");
  await follow("send_wire");
  await page.getByRole("article", { name: "Audit record" }).getByText("On whose authority").waitFor();
  expect(page.url()).toContain(root.traceId);

  const body = JSON.stringify({ subject: "maria.koch", confirm: true });
  await service.json("/api/v1/erasures", { method: "POST", body });
  for (const screen of ["blast-radius", "effects"]) {
    await page.goto(`/${screen}?tool=send_wire`);
    await shows("from 1 run in this range");
  }
  expect(await region(page, "Ledger").textContent()).toContain("Approval unknown");
});

test("a finding is confirmed or dismissed in one step, on an incident and in its run", async () => {
  const { page, service } = app;
  const paidTwice = (id, at) => {
    const root = otlpSpan({
      name: id,
      at,
      seconds: 9,
      attributes: { "headwater.kind": "run", "headwater.run.id": id },
    });
    const under = { traceId: root.traceId, parentSpanId: root.spanId };
    return [
      root,
      ...[1, 3].map((later) =>
        toolSpan("send_payment", { invoice_id: "INV-20417" }, "ok", { ...under, at: at + later }),
      ),
    ];
  };
  await sendSpans(service, [...paidTwice("older", 0), ...paidTwice("newer", 60)]);
  await service.json("/api/v1/runs/newer/scores", { method: "POST", body: '{"name":"<b>mood</b>","label":"bad"}' });
  const words = async (id) =>
    (await service.json(`/api/v1/runs/${id}/report`)).annotations.map(({ verdict }) => verdict);
  const button = (name) => page.getByRole("button", { name, exact: true }).first();

  await page.goto("/");
  await follow("send_payment is carried out twice");
  await shows("2 effects stemmed from the steps at fault, as recorded or inferred: send_payment.");
  await region(page, "Newest runs").getByRole("button", { name: "Dismiss" }).first().dblclick();
  await shows("0 confirmed, 1 dismissed");
  expect(await region(page, "Newest runs").getByRole("listitem").count()).toBe(1);
  expect([await words("newer"), await words("older")]).toEqual([["dismissed"], []]);

  await page.goto("/runs/newer");
  await shows("Dismissed by someone");
  expect(await region(page, "Scores").textContent()).toContain("<b>mood</b>: badLow");
  await page.route(
    "**/annotations",
    (route) => route.fulfill({ status: 503, json: { detail: "The store is full." } }),
    { times: 1 },
  );
  await button("Confirm").press("Enter");
  await shows("That was not saved. The store is full.");
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("503")]);
  await page.keyboard.press("Enter");
  await shows("1 confirmed, 0 dismissed");
  await button("Add a name or note").click();
  await region(page, "What went wrong").getByLabel("Your name").fill("kim");
  await page.keyboard.press("Enter");
  await shows("Confirmed by kim");
  await eventually(() => button("Confirm").getAttribute("aria-busy")).toBe("false");
  await button("Confirm").click();
  await eventually(() => words("newer")).toEqual(["dismissed", "confirmed", "confirmed", "withdrawn"]);
});
