import { expect, onTestFinished, test } from "vitest";
import { ADMIN_KEY, makeKey, withKey } from "../support/keys.ts";
import { startService } from "../support/service.ts";
import { browserOnService } from "./browser.ts";

const app = browserOnService({ args: ["--auth", "required"], env: { HEADWATER_ADMIN_KEY: ADMIN_KEY } });

test("a reader signs in, is offered nothing that needs more, and is asked again once the key is revoked", async () => {
  const { page, service } = app;
  const reader = await makeKey(service, ADMIN_KEY, "read");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const signIn = async (key) => {
    await page.getByLabel("API key").fill(key);
    await button("Sign in").click();
  };

  await page.goto("/");
  await signIn("hw_wrong");
  await page.getByRole("alert").getByText("does not know that key").waitFor();
  expect(await page.getByRole("button").allTextContents()).toEqual(["Sign in"]);
  await signIn(reader.key);
  await page.getByRole("navigation", { name: "Main" }).getByText("Project default").waitFor();
  await page.getByText("Authorization=Bearer%20YOUR_INGEST_KEY").waitFor();
  for (const name of ["Import a file", "Add sample runs"]) expect(await button(name).count()).toBe(0);
  expect(await page.evaluate("[document.cookie, localStorage.length]")).toEqual(["", 0]);

  await withKey(service, ADMIN_KEY).json(`/api/v1/keys/${reader.id}/revoke`, { method: "POST" });
  await signIn(ADMIN_KEY);
  await button("Sign out").waitFor();
  expect(await button("Import a file").isEnabled()).toBe(true);

  // Another tab signs in with another key, and this one is looked at again.
  const other = await makeKey(service, ADMIN_KEY, "read");
  await page.request.post("/api/ui/sign-in", { headers: { authorization: `Bearer ${other.key}` } });
  await Promise.all([page.waitForEvent("load"), page.evaluate("dispatchEvent(new Event('visibilitychange'))")]);
  await page.getByText("Only an admin can add them.").waitFor();

  await button("Sign out").click();
  await page.getByLabel("API key").waitFor();
  expect(await page.context().cookies()).toEqual([]);
  app.faults = app.faults.filter((fault) => !fault.includes("status of 401"));
});

test("where no key is needed, one can go on without it", async () => {
  const { page } = app;
  const open = await startService();
  onTestFinished(() => open.stop());
  await page.goto(open.url);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("button", { name: "Go on without a key" }).click();
  await page.getByRole("navigation", { name: "Main" }).getByText("Project default").waitFor();
  app.faults = app.faults.filter((fault) => !fault.startsWith(`asked ${open.url}/`));
});
