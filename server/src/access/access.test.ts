import { createSecretKey } from "node:crypto";
import { afterEach, expect, test, vi } from "vitest";
import { openAccess } from "./access.ts";
import { KEY_SESSION_MS } from "./sessions.ts";

afterEach(() => vi.useRealTimers());

/** With a table in memory, since these cases need another address, another time or a stale read. */
async function open(options = {}, onLoopback = false) {
  const rows = [];
  const keys = { all: vi.fn(async () => rows), save: async (key) => rows.push(key) };
  const project = (name) => ({ key: (purpose) => createSecretKey(Buffer.from(name + purpose)) });
  const access = await openAccess({ keys, project, endedSessions: { all: async () => [] } }, options, onLoopback);
  const operator = { actor: { kind: "operator" }, project: "shop", scope: "admin" };
  const made = await access.keyring.create(operator, { name: "kim", scope: "read" });
  return { ...access, rows, keys, operator, made };
}

test.each([
  ["auto", true, "loopback"],
  ["auto", false, undefined],
  ["required", true, undefined],
  ["off", true, "loopback"],
  ["off", false, "anonymous"],
])("with --auth %s and loopback %s, a caller with no key is %s", async (auth, onLoopback, kind) => {
  const { admit, made } = await open({ auth }, onLoopback);
  if (kind) expect(admit({}, "admin")).toEqual({ actor: { kind }, project: "default", scope: "admin" });
  else expect(() => admit({}, "read")).toThrow("needs a key");
  const actor = { kind: "key", id: made.id, name: "kim" };
  expect(admit({ authorization: `bearer ${made.key}` }, "read")).toEqual({ actor, project: "shop", scope: "read" });
});

test("the table never holds a key's text, and an unknown key costs no query", async () => {
  const { admit, rows, keys, made } = await open();
  expect(JSON.stringify(rows)).not.toContain(made.key.slice(3));
  keys.all.mockClear();
  expect(() => admit({ authorization: `Bearer ${rows[0].hash}` }, "read")).toThrow("does not know");
  expect(keys.all).not.toHaveBeenCalled();
});

test("a stale read does not bring a revoked key back", async () => {
  const { admit, keyring, rows, operator, made } = await open();
  await keyring.revoke(operator, made.id);
  rows.pop();
  await keyring.refresh();
  expect(() => admit({ authorization: `Bearer ${made.key}` }, "read")).toThrow("revoked");
});

test("a session ends on time, and can be neither lengthened nor moved to another key", async () => {
  vi.useFakeTimers();
  const { admit, sessions, keyring, operator, made } = await open();
  const admin = await keyring.create(operator, { name: "lee", scope: "admin" });
  const session = sessions.begin(made.id, "shop");
  for (const altered of [session.replace(".", ".9"), session.replace(made.id, admin.id), `${session}0`, "x"])
    expect(() => admit({ session: altered }, "read")).toThrow("Sign in again");
  vi.advanceTimersByTime(KEY_SESSION_MS - 1);
  expect(admit({ session }, "read").project).toBe("shop");
  vi.advanceTimersByTime(1);
  expect(() => admit({ session }, "read")).toThrow("Sign in again");
});
