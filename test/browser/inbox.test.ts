import { expect, test } from "vitest";
import { otlpSpan, sendSpans, startingNow, toolSpan } from "../support/spans.ts";
import { browserOnService, eventually, region } from "./browser.ts";

const app = browserOnService();
const shows = (text) => app.page.getByText(text).first().waitFor();
const rows = () => app.page.getByRole("list", { name: "Incidents" }).getByRole("listitem");
const press = async (...keys) => {
  for (const key of keys) await app.page.keyboard.press(key);
};
const tools = async (within = rows()) =>
  (await within.getByRole("heading").allTextContents()).map((title) => title.split(" ")[0]);
const selected = () => tools(rows().and(app.page.locator("[aria-current=true]")));

/** A run that calls the tool this often. */
function calling(tool, times, { attributes = {} } = {}) {
  const root = otlpSpan({ name: `<b>${tool}</b>`, seconds: 9, attributes: { "headwater.kind": "run" } });
  const under = { traceId: root.traceId, parentSpanId: root.spanId, attributes };
  const calls = [1, 3].slice(0, times).map((at) => toolSpan(tool, { invoice: "INV-20417" }, "ok", { ...under, at }));
  return [root, ...calls];
}

test("a quiet inbox says what was checked, and what was not", async () => {
  const { page, service } = app;
  await page.goto("/");
  await shows("No runs yet");
  const unseen = { attributes: { "headwater.capture": "none" } };
  await sendSpans(service, [...calling("get_invoice", 1), ...calling("get_invoice", 1, unseen)]);
  await shows("No open incidents");
  await eventually(() => region(page, "What was checked").textContent()).toMatch(
    /Checked 1 of 2 runs in full.*1 run could not be checked in full.*No policy.*no model has reviewed/,
  );
});

test("incidents are confirmed, dismissed, fixed and brought back by key, and never while typing", async () => {
  const { page, service } = app;
  const names = ["send_payment", "send_payment", "send_payment", "refund_order", "refund_order", "send_email"];
  await sendSpans(
    service,
    names.flatMap((tool) => calling(tool, 2)),
  );
  await eventually(async () => (await service.json("/api/v1/incidents")).flagged).toBe(6);
  await page.goto("/");
  await eventually(tools).toEqual(["send_payment", "refund_order", "send_email"]);
  expect(await rows().first().textContent()).toMatch(/High severity.*3 runs.*repeats step.*<b>send_payment<\/b>/);
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByLabel("Agent").pressSequentially("jdfc");
  expect(await page.getByLabel("Agent").inputValue()).toBe("jdfc");
  await page.getByRole("button", { name: "Filter" }).click();

  await press("Control+f", "j", "j", "j", "k", "k");
  expect(await selected()).toEqual(["send_payment"]);
  await press("c", "d", "f");
  await eventually(tools).toEqual(["send_payment"]);
  await rows().getByText("Confirmed", { exact: true }).waitFor();
  expect((await service.json("/api/v1/track-record")).sources).toMatchObject([
    { findings: 6, confirmed: 1, dismissed: 1 },
  ]);
  await press("u");
  await eventually(selected).toEqual(["send_email"]);

  await page.route("**/triage", (route) => route.fulfill({ status: 503, json: { detail: "Full." } }), { times: 1 });
  await press("d");
  await shows("That was not saved. Full.");
  expect(app.faults.splice(0)).toEqual([expect.stringContaining("503")]);
  await eventually(selected).toEqual(["send_email"]);

  await page.getByRole("link", { name: "Dismissed 1" }).click();
  await eventually(tools).toEqual(["refund_order"]);
  await press("o");
  await shows("No dismissed incidents");
  await page.goto("/");
  await eventually(selected).toEqual(["send_payment"]);
  await press("j", "b");
  await shows("2 runs had this incident's fault");
  await page.goBack();
  await eventually(selected).toEqual(["refund_order"]);
  await press("Enter");
  await page.getByRole("heading", { level: 1, name: "refund_order is carried out twice" }).waitFor();
  await press("r");
  await page.waitForURL(/\/runs\/\w+\?event=/);
});

test("on a phone, an incident is fixed from an alert's link, and only a later run reopens it", async () => {
  const { page, service } = app;
  const incident = async () => (await service.json("/api/v1/incidents?state=all&tool=close_ticket")).incidents[0];
  const overflow = () => page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth);
  await page.setViewportSize({ width: 390, height: 844 });
  await sendSpans(service, calling("close_ticket", 2));
  await eventually(incident).toBeDefined();
  await page.goto(`/incidents?incident=${(await incident()).id}`);
  await page.getByRole("button", { name: "Mark as fixed" }).click();
  await page.getByRole("button", { name: "Reopen" }).waitFor();
  expect(await overflow()).toBe(0);

  await sendSpans(service, calling("close_ticket", 2));
  await eventually(incident).toMatchObject({ runs: 2, status: "fixed" });
  await sendSpans(service, startingNow(calling("close_ticket", 2)));
  await eventually(incident).toMatchObject({ runs: 3, status: "reopened" });
  await page.getByRole("link", { name: "← Inbox" }).click();
  await eventually(() => rows().first().textContent()).toMatch(/^close_ticket.*Reopened.*started after the fix/);
  expect(await overflow()).toBe(0);
  await rows().first().getByRole("link", { name: "Blast radius" }).click();
  const step = region(page, "Touched runs")
    .getByRole("link", { name: /close_ticket$/ })
    .last();
  expect((await step.boundingBox()).height).toBeLessThan(25);
  expect(await overflow()).toBe(0);
});

test("a request that makes no sense is refused with its reason, and changes nothing", async () => {
  const { service } = app;
  const list = () => service.json("/api/v1/incidents?state=all");
  const before = await list();
  const { id } = before.incidents.find(({ title }) => title.startsWith("send_email"));
  for (const [incident, said, reason] of [
    ["0123456789ab", { action: "fix" }, "There is no incident"],
    [id, { action: "fix", fixedAt: "2200-01-01" }, "still to come"],
    [id, { action: "fix", fixedAt: "soon" }, "is not a time"],
    [id, { action: "undo" }, "nothing to undo"],
    [id, { action: "dismiss", run: before.incidents[0].examples[0].runId }, "is not in incident"],
    [id, { action: "dismiss", caller: "admin" }, "caller"],
  ]) {
    const reply = await service.fetch(`/api/v1/incidents/${incident}/triage`, {
      method: "POST",
      body: JSON.stringify(said),
    });
    expect([reply.ok, await reply.text()]).toEqual([false, expect.stringContaining(reason)]);
  }
  expect((await list()).incidents).toEqual(before.incidents);

  const post = (path, body) => service.json(`/api/v1/${path}`, { method: "POST", body: JSON.stringify(body) });
  await post(`incidents/${id}/triage`, { action: "dismiss", by: "maria.koch" });
  await post("erasures", { subject: "maria.koch", confirm: true });
  const erased = (await service.json(`/api/v1/incidents?incident=${id}`)).incidents[0];
  expect(erased.triage).toMatchObject({ state: "dismissed", caller: "loopback", by: null });
  await post(`incidents/${id}/triage`, { action: "undo" });
  const { entries } = await service.json("/api/v1/audit/access");
  expect(entries.filter(({ details }) => details.incident === id).slice(0, 2)).toMatchObject([
    { action: "incident.undo", by: "loopback", details: { state: "dismissed" } },
    { action: "incident.dismiss", by: "loopback" },
  ]);
  expect(JSON.stringify(entries)).not.toContain("maria");
});
