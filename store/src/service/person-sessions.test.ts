import { expect, test } from "vitest";
import { select } from "../engine/engine.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";
import { personSessions } from "./person-sessions.ts";

const context = temporaryEngine();

test("a session comes back as it was stored, and one that has expired is not kept", async () => {
  await context.open();
  const sessions = personSessions(context.engine);
  const person = { issuer: "https://sso.example.test", subject: "a'b", name: "Kim", email: "", groups: ["a\\", "É"] };
  const live = { ...person, id: "live", beganAtMs: Date.now(), expiresAtMs: Date.now() + 86_400_000 };
  await sessions.add(live);
  await sessions.add({ ...live, id: "expired", expiresAtMs: Date.now() - 60_000 });
  expect([await sessions.all(), await sessions.withId("live"), await sessions.withId("expired")]).toEqual([
    [live],
    live,
    undefined,
  ]);
  await expect.poll(() => select(context.engine, "SELECT id FROM person_sessions")).toEqual([{ id: "live" }]);
});
