import { createSecretKey } from "node:crypto";
import { RoleRule } from "@headwater/model";
import { afterEach, describe, expect, test, vi } from "vitest";
import { pageOnSite } from "../http/routes/sign-on.ts";
import { openAccess } from "./access.ts";
import { nameOf } from "./caller.ts";
import { identityIn } from "./claims.ts";
import { rolesOf } from "./roles.ts";

const SITE = "https://headwater.example.test";
const TOKEN = { iss: "https://sso.example.test", sub: "00u1" };
const KIM = identityIn(
  { ...TOKEN, name: "Kim", email: "Kim@example.com", email_verified: true, groups: ["a"] },
  {},
  "groups",
);

afterEach(() => vi.useRealTimers());

describe("what a provider says", () => {
  test.each([
    ["in the token", "groups", { groups: ["a", "b"] }, { groups: ["c"] }, ["a", "b"]],
    ["only in userinfo", "groups", {}, { groups: ["c"] }, ["c"]],
    ["nested", "realm_access.roles", { realm_access: { roles: ["a"] } }, {}, ["a"]],
    ["under a name with dots", "https://example.com/groups", { "https://example.com/groups": ["a"] }, {}, ["a"]],
    ["as one text", "hd", { hd: "example.com" }, {}, ["example.com"]],
    ["as numbers and objects", "groups", { groups: [7, { id: "a" }, null] }, {}, ["7"]],
    ["too many to send", "groups", { _claim_names: { groups: "src1" } }, {}, []],
    ["not at all", "constructor.name", {}, {}, []],
  ])("groups %s", (_, claim, token, userinfo, groups) => {
    expect(identityIn({ ...TOKEN, ...token }, userinfo, claim).groups).toEqual(groups);
  });

  test.each([
    [{ email: "kim@example.com" }, {}, ""],
    [{ email: "kim@example.com", email_verified: "true" }, {}, "kim@example.com"],
    [{ email: "kim@example.com" }, { email: "lee@example.com", email_verified: true }, "lee@example.com"],
    [{ email: "kim@example.com" }, { email_verified: true }, ""],
  ])("an address counts only where it is verified: %j, %j", (token, userinfo, email) => {
    expect(identityIn({ ...TOKEN, ...token }, userinfo, "groups").email).toBe(email);
  });

  test.each([
    [{}, "00u1 (00u1)"],
    [{ name: " ", preferred_username: "kim" }, "00u1 (kim)"],
    [{ name: "Lee <lee@example.com>\n\u202e" }, "00u1 (Lee lee@example.com, address not verified)"],
    [{ email: "kim@example.com", email_verified: true }, "00u1 (<kim@example.com>)"],
    [{ name: "kim@example.com" }, "00u1 (kim@example.com, address not verified)"],
    [{ name: "Kim", sub: "a b%20 (Lee)" }, "a%20b%2520%20(Lee) (Kim)"],
  ])("neither a name nor a subject can pass for another's: %j", (claims, recorded) => {
    const person = identityIn({ ...TOKEN, ...claims }, {}, "groups");
    expect(nameOf({ kind: "person", id: "", ...person })).toBe(`user ${TOKEN.iss} ${recorded}`);
  });
});

test("the highest role counts, and only an address may differ in case", () => {
  const rules = [
    { group: "a", role: "admin" },
    { subject: "00u1", role: "viewer" },
    { email: "kim@EXAMPLE.com", project: "shop", role: "reviewer" },
    { group: "A", project: "shop", role: "admin" },
    { subject: "00U1", project: "bank", role: "admin" },
  ].map((rule) => RoleRule.parse(rule));
  expect(Object.fromEntries(rolesOf(KIM, rules))).toEqual({ default: "admin", shop: "reviewer" });
  expect(rolesOf({ ...KIM, subject: "other", groups: [], email: "\u212aim@example.com" }, rules).size).toBe(0);
});

test.each([
  { role: "admin" },
  { group: "", role: "admin" },
  { group: "a", email: "kim@example.com", role: "admin" },
  { email: "*@example.com", role: "admin" },
  { subject: 1.08e20, role: "admin" },
  { group: "a", project: null, role: "admin" },
  { group: "a", projects: ["shop"], role: "admin" },
])("the rule %j is refused", (rule) => expect(RoleRule.safeParse(rule).success).toBe(false));

test("a group's name may be pasted with a no-break space", () => {
  expect(RoleRule.parse({ group: "Site\u00a0admins", role: "admin" }).group).toBe("Site admins");
});

test("a return address is a page of this site", () => {
  const page = "/runs/a%2Fb?event=1&project=shop";
  expect([page, SITE + page].map((asked) => pageOnSite(asked, SITE))).toEqual([page, page]);
  expect(pageOnSite(`/runs?text=${"a".repeat(2000)}`, SITE)).toBe("/runs");
  const elsewhere = [
    "https://",
    "//",
    "/\\",
    "\\\\",
    "/\t/",
    "/.//",
    `${SITE}@`,
    `${SITE}.`,
    `${SITE}//`,
    "javascript:",
    `blob:${SITE}/`,
  ];
  const routes = ["/auth/sign-in", "/runs/../API/v1/steps.csv"];
  for (const asked of [...elsewhere.map((start) => `${start}other.example.test/x`), ...routes, ["/runs"], undefined])
    expect(pageOnSite(asked, SITE), `${asked}`).toBe("/");
});

describe("sessions", () => {
  /** With tables in memory, since these cases need another time or another setting. */
  function store() {
    const rows = [];
    const personSessions = {
      add: async (row) => rows.push(row),
      all: async () => rows,
      withId: vi.fn(async (id) => rows.find((row) => row.id === id)),
    };
    const project = (name) => ({ key: (purpose) => createSecretKey(Buffer.from(name + purpose)) });
    const ends = [];
    const endedSessions = { all: async () => ends, add: vi.fn(async (id) => ends.push(id)) };
    const database = { keys: { all: async () => [] }, endedSessions, personSessions, project };
    const signOn = {
      issuer: TOKEN.iss,
      clientId: "a",
      publicUrl: SITE,
      rules: [{ group: "a", project: "shop", role: "viewer" }],
    };
    const open = (changes = {}, options = {}) =>
      openAccess(database, { signOn: changes && { ...signOn, ...changes }, ...options }, true);
    return { rows, personSessions, endedSessions, open };
  }

  test("one ends on time and with its provider, and a forged one costs no query", async () => {
    const { open, rows, personSessions } = store();
    const [{ sessions }, ...others] = await Promise.all([
      open(),
      open({ issuer: SITE }),
      open({ clientId: "b" }),
      open(null),
    ]);
    vi.useFakeTimers();
    const cookie = await sessions.beginFor(KIM, 1000);
    expect(JSON.stringify(rows)).not.toContain(cookie.slice(-64));
    expect(await sessions.personOf(cookie.replace(".", ".9"))).toBeUndefined();
    for (const other of others) expect(await other.sessions.personOf(cookie)).toBeUndefined();
    expect(personSessions.withId).not.toHaveBeenCalled();
    vi.advanceTimersByTime(999);
    expect(await sessions.personOf(cookie)).toMatchObject(KIM);
    vi.advanceTimersByTime(1);
    expect(await sessions.personOf(cookie)).toBeUndefined();
  });

  test("one ends here even if the store fails, and everywhere once that is back", async () => {
    const { open, endedSessions } = store();
    const [{ sessions }, other] = [await open(), await open()];
    const cookie = await sessions.beginFor(KIM, 3_600_000);
    endedSessions.add.mockRejectedValueOnce(new Error("Down.")).mockRejectedValueOnce(new Error("Still down."));
    await expect(sessions.signOut(cookie)).rejects.toThrow("Down.");
    expect(await sessions.personOf(cookie)).toBeUndefined();
    await expect(sessions.signOut(cookie)).rejects.toThrow("Still down.");
    expect(await sessions.ofPeople()).toHaveLength(1);
    await sessions.refresh();
    await other.sessions.refresh();
    expect([await sessions.ofPeople(), await other.sessions.personOf(cookie)]).toEqual([[], undefined]);
  });

  test("loopback needs no sign-in, unless the public address shows that a proxy is in front", async () => {
    const { open } = store();
    expect((await open({ publicUrl: "http://127.0.0.1:4318" })).admit({}, "admin").actor).toEqual({ kind: "loopback" });
    const { admit } = await open();
    expect(() => admit({}, "read")).toThrow("needs a key");
  });

  test("a person has one rate, however many sessions they have", async () => {
    const { admit } = await store().open({}, { rates: { api: 1 } });
    vi.useFakeTimers();
    admit({ person: { ...KIM, id: "a" } }, "read");
    expect(() => admit({ person: { ...KIM, id: "b" } }, "read")).toThrow("over your rate");
  });
});
