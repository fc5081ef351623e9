// Headwater is at https://localhost behind nginx, and the provider at https://127.0.0.1, which to a browser is another site.
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { makeCertificate } from "../stack/certificates.mjs";
import { startClickHouse } from "../stack/clickhouse.mjs";
import { freePort } from "../stack/daemon.mjs";
import { startNginx } from "../stack/nginx.mjs";
import { CLIENT_SECRET, startIdentityProvider } from "../support/identity-provider.ts";
import { ADMIN_KEY, withKey } from "../support/keys.ts";
import { scratchFolder } from "../support/process.ts";
import { startService } from "../support/service.ts";
import { refundRun, sendSpans, toolSpan } from "../support/spans.ts";
import { browserOnService, eventually, region } from "./browser.ts";
import { violations } from "./violations.ts";

// Redaction would take Kim's subject for a card number.
const KIM = "4111111111111111";
const accounts = {
  [KIM]: { name: "Kim Lee", email: "kim@example.com", email_verified: true, groups: ["platform"] },
  rae: { name: "Rae <b>Ito</b>", groups: ["support"] },
  val: { name: "Val", email: "val@example.com", email_verified: true },
  guest: { name: "Guest", email: "val@example.com", email_verified: false, groups: ["sales"] },
};
const rules = [
  { group: "platform", role: "admin" },
  { group: "support", project: "shop", role: "viewer" },
  { group: "support", role: "reviewer" },
  { email: "val@example.com", role: "viewer" },
];

const folder = scratchFolder();
const serving = { env: {} };
let site: string;
let tls: ReturnType<typeof makeCertificate>;
let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
let clickhouse: Awaited<ReturnType<typeof startClickHouse>>;
let nginx: Awaited<ReturnType<typeof startNginx>>;

beforeAll(async () => {
  const authority = makeCertificate(folder.path, "authority");
  tls = makeCertificate(folder.path, "server", authority);
  site = `https://localhost:${await freePort()}`;
  [provider, clickhouse] = await Promise.all([
    startIdentityProvider({ publicUrl: site, accounts, rules, tls }),
    startClickHouse(),
  ]);
  // The server starts without it.
  provider.pause();
  serving.env = {
    ...provider.env(),
    NODE_EXTRA_CA_CERTS: authority.cert,
    HEADWATER_ADMIN_KEY: ADMIN_KEY,
    HEADWATER_SECRET: "a secret that both of the servers have",
    HEADWATER_CLICKHOUSE_URL: clickhouse.url,
    HEADWATER_LOG_LEVEL: "debug",
  };
});
const app = browserOnService(serving);
beforeAll(async () => {
  nginx = await startNginx(app.service.url, { port: Number(new URL(site).port), tls });
  const letter = toolSpan("send_mail", { to: "mirela@example.org" }, "sent", {
    attributes: { "headwater.run.id": "letter" },
  });
  await sendSpans(asKey(), [...refundRun("refund-7"), letter]);
  await provider.resume();
});
afterAll(async () => {
  await Promise.all([nginx?.stop(), clickhouse?.stop(), provider?.stop()]);
  folder.remove();
});
afterEach(() => Object.assign(provider, { codeSeconds: 600, onRequest() {}, async onReturn() {} }));

const asKey = () => withKey(app.service, ADMIN_KEY);
const button = (within, name) => within.getByRole("button", { name, exact: true });
const link = (within, name) => within.getByRole("link", { name, exact: true });
const header = (page) => page.getByRole("navigation", { name: "Main" });
const signOnLink = (page) => link(page, "Sign in with single sign-on");
const told = (page, words) => page.getByRole("alert").getByText(words).waitFor();
const cookieOf = async (page) =>
  (await page.context().cookies(site)).map(({ name, value }) => `${name}=${value}`).join("; ");
const statusAt = async (service, cookie) => (await service.fetch("/api/v1/retention", { headers: { cookie } })).status;

/** A browser of its own, in which a page that throws fails the test. */
async function open(path) {
  const browser = app.page.context().browser();
  const context = await browser.newContext({ baseURL: site, ignoreHTTPSErrors: true });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => app.faults.push(error.message));
  await page.goto(path);
  return page;
}

async function signIn(subject, path = "/admin") {
  const page = await open(path);
  await signOnLink(page).click();
  await link(page, subject).click();
  await page.waitForURL(`${site}/**`);
  return page;
}

async function confirm(page, verb, project = "") {
  const dialog = page.getByRole("dialog");
  if (project) {
    expect(await button(dialog, verb).isDisabled()).toBe(true);
    await dialog.getByRole("textbox").fill(project);
  }
  await button(dialog, verb).click();
  await dialog.waitFor({ state: "detached" });
}

test("an alert's link survives the sign-in and chooses its project, and a reviewer speaks only in their own name", async () => {
  const page = await signIn("rae", "/runs/refund-7?only=true&project=default");
  await header(page).getByText("Rae bIto/b (reviewer)").waitFor();
  expect(page.url()).toContain(`${site}/runs/refund-7?`);
  expect([page.url().includes("only=true"), page.url().includes("project")]).toEqual([true, false]);
  const cookies = await page.context().cookies(`${site}/auth/callback`);
  expect(cookies).toMatchObject(Array(2).fill({ httpOnly: true, secure: true, sameSite: "Strict" }));
  expect(await link(page, "Admin").or(button(page, "Import a file")).count()).toBe(0);

  const annotate = (data, headers = {}) => page.request.post("/api/v1/runs/refund-7/annotations", { data, headers });
  expect(
    (await annotate({ by: "Kim Lee", note: "Mine.", caller: `user ${provider.url} ${KIM} (Kim Lee)` })).status(),
  ).toBe(400);
  await annotate({ by: "Kim Lee", note: "Mine." });
  const { annotations } = await asKey().json("/api/v1/runs/refund-7/report");
  expect(annotations).toMatchObject([{ by: "Rae bIto/b", caller: `user ${provider.url} rae (Rae bIto/b)` }]);
  await page.getByText("Annotate this run").click();
  expect(await page.getByLabel("Your name").count()).toBe(0);
  await page.getByRole("textbox", { name: "Note" }).fill("By the form.");
  await button(page, "Add annotation").click();
  const said = region(page, "Annotations").getByRole("listitem").filter({ hasText: "By the form." });
  await said.getByText("signed in").waitFor();

  await header(page).getByLabel("Project").selectOption("shop");
  await header(page).getByText("(viewer)").waitFor();
  expect(page.url()).toBe(`${site}/runs`);
  expect((await annotate({ by: "Rae", note: "Again." })).status()).toBe(403);
  await page.goto("/admin");
  await page.getByText("You are not an admin of the project shop").waitFor();
  await page.goto("/runs/refund-7?project=payments");
  await page.getByText("to which you have no access").waitFor();
});

test("a name that came with a key or in a file is not verified, whatever it says, and a viewer is offered no form", async () => {
  await sendSpans(asKey(), refundRun("typed"));
  const post = (path, body) => asKey().json(`/api/v1/${path}`, { method: "POST", body });
  const { caller } = await post("runs/typed/annotations", JSON.stringify({ by: "Kim Lee", note: "Typed." }));
  expect(caller).toMatch(/^key \w+ \(HEADWATER_ADMIN_KEY\)$/);
  const exported = await (await asKey().fetch("/api/v1/runs/typed/export/otlp")).text();
  await post("import", exported.replace(caller, `user ${provider.url} ${KIM} (Kim Lee)`).replace("Typed.", "Forged."));
  const { annotations } = await asKey().json("/api/v1/runs/typed/report");
  expect(Object.fromEntries(annotations.map((one) => [one.note, one.caller ?? null]))).toEqual({
    "Typed.": caller,
    "Forged.": null,
  });

  const page = await signIn("val", "/runs/typed");
  await eventually(() => region(page, "Annotations").getByText("name not verified").count()).toBe(2);
  expect(await page.getByText("Annotate this run").or(button(page, "Dismiss")).count()).toBe(0);
});

test("a person with no role is told so, is not let in by an unverified address, and can use another account", async () => {
  const page = await signIn("guest");
  await told(page, /signed in as Guest, but you have no role.*address: none.*"sales"/s);
  expect(await violations(page)).toEqual([]);
  await link(page, "Sign in again, or with another account").click();
  await link(page, "val").click();
  await header(page).getByText("Val (viewer)").waitFor();
});

describe("a sign-in that fails begins no session, and says why", () => {
  async function refused(page, words) {
    await told(page, words);
    expect(await cookieOf(page)).toBe("");
  }
  const STALE = "has expired, was used already";

  test("a wrong code, after which the link still leads to its page", async () => {
    provider.onReturn = async (url) => url.searchParams.set("code", "wrong");
    const page = await signIn("val", "/effects?tool=refund");
    await refused(page, STALE);
    expect(await violations(page)).toEqual([]);
    provider.onReturn = async () => {};
    await signOnLink(page).click();
    await header(page).getByText("Val").waitFor();
    expect(page.url()).toBe(`${site}/effects?tool=refund`);
  });

  test("an expired code", async () => {
    provider.codeSeconds = 1;
    provider.onReturn = (url) =>
      vi.waitUntil(async () => !(await provider.isLive(url.searchParams.get("code"))), 60_000);
    await refused(await signIn("val"), STALE);
  });

  test("a reused code, even with the cookie of its attempt", async () => {
    const page = await open("/admin");
    await signOnLink(page).click();
    await link(page, "val").waitFor();
    const attempt = await page.context().cookies(`${site}/auth/callback`);
    let callback = "";
    provider.onReturn = async ({ href }) => {
      callback = href;
    };
    await link(page, "val").click();
    await header(page).getByText("Val").waitFor();

    await page.context().clearCookies();
    await page.context().addCookies(attempt);
    await page.goto(callback);
    await refused(page, STALE);
    expect(page.url()).toBe(`${site}/admin`);
  });

  test("a wrong state, with a good code", async () => {
    provider.onReturn = async (url) => url.searchParams.set("state", "another");
    await refused(await signIn("val"), STALE);
  });

  test("a token with another nonce", async () => {
    provider.onRequest = (query) => query.set("nonce", "another");
    await refused(await signIn("val"), "did not accept each other's answers");
  });

  test("a refusal by the provider", async () => refused(await signIn("Cancel"), "did not let you in"));

  test("a provider that is down, while keys, ingest and sessions go on", async () => {
    const cookie = await cookieOf(await signIn("val"));
    let callback = "";
    // The browser is held back with its code, until the provider has gone.
    provider.onReturn = async (url) => {
      callback = url.href;
      url.pathname = "/healthz";
    };
    const page = await signIn("val");
    provider.pause();
    onTestFinished(async () => void (await provider.resume()));
    await page.goto(callback);
    await refused(page, "cannot be reached");
    await sendSpans(asKey(), refundRun("meanwhile"));
    expect([await statusAt(app.service, cookie), (await app.service.fetch("/readyz")).status]).toEqual([200, 200]);
  });
});

test("an admin manages keys, retention, holds and erasure, and the log names them", async () => {
  const page = await signIn(KIM);
  const goTo = (name) => link(page.getByRole("navigation", { name: "Admin" }), name).click();
  const found = [];

  await page.getByLabel("Name").fill("<i>checkout</i>");
  await page.getByLabel("Scope").selectOption("review");
  await button(page, "Create key").click();
  const key = withKey(app.service, await page.locator(".admin-secret").textContent());
  expect(await key.json("/api/ui/session")).toMatchObject({ scope: "review", keyName: "<i>checkout</i>" });
  await button(page.getByRole("listitem").filter({ hasText: /<i>checkout<\/i>.*by Kim Lee/ }), "Revoke").click();
  await page.getByRole("dialog").waitFor();
  found.push(...(await violations(page)));
  await confirm(page, "Revoke key");
  expect((await key.fetch("/api/v1/runs")).status).toBe(401);

  await goTo("Retention");
  await page.getByLabel("Days to keep content").fill("30000");
  await button(page, "Save").click();
  await confirm(page, "Shorten retention", "default");
  await page.getByText("keeps content for 30,000 days, and structure for ever").waitFor();

  await goTo("Legal holds");
  await page.getByLabel("Run id").fill("letter");
  await page.getByLabel("Reason").fill("Case 114");
  await button(page, "Place hold").click();
  await button(page, "Release").waitFor();
  found.push(...(await violations(page)));

  async function preview() {
    await goTo("Erasure");
    await page.getByLabel("What to erase").selectOption("subject");
    await page.getByRole("textbox", { name: "Subject" }).fill("mirela@example.org");
    await button(page, "Preview").click();
  }
  await preview();
  await told(page, "is under legal hold");
  await goTo("Legal holds");
  await button(page, "Release").click();
  await confirm(page, "Release hold");

  await preview();
  await region(page, "Preview").getByText("This would erase the content of 1 record, in 1 run.").waitFor();
  found.push(...(await violations(page)));
  await page.getByLabel("Reason").fill("Ticket 12");
  await region(page, "Preview").waitFor({ state: "detached" });
  await button(page, "Preview").click();
  await button(page, "Erase…").click();
  const letter = async () => (await asKey().fetch("/api/v1/runs/letter/export/otlp")).text();
  expect(await letter()).toContain("mirela");
  await confirm(page, "Erase", "default");
  await region(page, "Erased").getByText("Erased the content of 1 record").waitFor();
  expect(await letter()).not.toContain("mirela");

  const kim = `user ${provider.url} ${KIM} (Kim Lee <kim@example.com>)`;
  expect(await letter()).toContain(kim);
  const { about } = await (await page.request.get("/api/v1/runs/letter/bundle?format=json")).json();
  expect(about.by).toBe(kim);
  const { entries } = await asKey().json("/api/v1/audit/access");
  expect(entries.flatMap(({ by, action }) => (by === kim ? action : [])).reverse()).toEqual(
    "key.create key.revoke retention.set hold.place hold.release erasure.begin erasure.finish export".split(" "),
  );
  await goTo("Access log");
  await page.getByText("erasure.finish by Kim Lee <kim@example.com>").waitFor();
  expect([...found, ...(await violations(page))]).toEqual([]);
});

test("a session that is ended in one process ends in another, which goes by its own rules", async () => {
  const [first, second, admin] = [
    await signIn("rae"),
    await signIn("rae"),
    await signIn(KIM, "/admin?section=sessions"),
  ];
  const [one, two, kim] = await Promise.all([first, second, admin].map(cookieOf));
  const other = await startService({ env: { ...serving.env, ...provider.env([{ group: "support", role: "admin" }]) } });
  onTestFinished(() => other.stop());
  const headers = { cookie: one };
  expect(await other.json("/api/ui/session", { headers })).toMatchObject({ projects: ["default"], scope: "admin" });
  expect(await statusAt(other, kim)).toBe(403);

  // The newest is first.
  const rae = admin.getByRole("list", { name: "Rae" });
  await button(rae, "End").first().click();
  await confirm(admin, "End session");
  expect(await violations(admin)).toEqual([]);
  await eventually(() => statusAt(other, two)).toBe(401);
  expect(await statusAt(other, one)).toBe(200);
  // Kim is no admin of the shop.
  expect(await second.evaluate(async () => (await (await fetch("/api/ui/session")).json()).projects)).toEqual(["shop"]);
  await second.evaluate(async () => (await fetch("/api/ui/sign-out", { method: "POST" })).ok);
  await link(header(second), "Runs").click();
  await signOnLink(second).waitFor();

  await button(rae, "End all sessions").click();
  await admin.getByRole("dialog").getByRole("button", { name: /^End/ }).click();
  await eventually(() => statusAt(other, one)).toBe(401);

  await admin.route("**/sign-out", (route) => route.abort(), { times: 1 });
  await button(admin, "Sign out").click();
  await told(admin, "You are still signed in.");
  await button(admin, "Sign out").click();
  await signOnLink(admin).waitFor();
  await eventually(() => statusAt(other, kim)).toBe(401);

  expect(app.service.stderr()).toContain('"route":"/auth/callback"');
  for (const secret of [CLIENT_SECRET, kim.split("=")[1]]) expect(app.service.stderr()).not.toContain(secret);
});
