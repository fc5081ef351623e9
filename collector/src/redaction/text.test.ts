import fc from "fast-check";
import { expect, test } from "vitest";
import { KEY_LINES, noise, redactorWith, SECRETS, TOKEN } from "../testing/secrets.ts";
import { RedactionRules } from "./settings.ts";

const { text, conceal } = redactorWith();
const personal = redactorWith({ enable: ["email", "card"] });
const shown = (redacted) => redacted.replace(TOKEN, "§");
const PASSWORD = `hun${"ter"}2x`;
const SEEDED = { seed: 7, numRuns: 300 };

test.each(Object.entries(SECRETS))("%s gets one token, wherever it stands", (_, secret) => {
  const token = text(secret);
  expect(token).toMatch(/^REDACTED_[\da-f]{20}$/);
  const places = [
    (value) => `Use ${value}, please.`,
    (value) => `KEY=${value}\n`,
    (value) => JSON.stringify({ api_key: value, [value]: [`a\n${value}`] }),
    (value) => JSON.stringify(JSON.stringify({ said: JSON.stringify([value]) })),
    (value) => `It gave ${JSON.stringify({ log: `first\n${value}` })}`,
  ];
  for (const place of places) expect(text(place(secret))).toBe(place(token));
  expect(redactorWith({}, { key: "another" }).text(secret)).not.toBe(token);
});

test.each([
  "DB_PASSWORD=§",
  "export PGPASSWORD='§'",
  'client = Client(api_key="§", retries=3)',
  "{'clientSecret': '§', 'id': 7}",
  'Got {\\"password\\":\\"§\\"} back',
  'os.environ["API_KEY"] = "§"',
  "db:\n  password: §\n  port: 5432",
  "Server=db;User Id=kim;Pwd=§;Encrypt=true",
  "https://shop.example/?access_token=§&page=2",
  "postgres://kim:§@db.example:5432/shop",
  "redis://:§@cache",
  "mysql --password § shop",
  "My password is §.",
  "**Password:** §",
  "curl -H 'Authorization: Bearer §' shop.example",
  "curl -H 'X-Api-Key: §'",
  "sent bearer § twice",
  '{"headers":{"Authorization":["Bearer §"]}}',
  '{ "name": "DB_PASSWORD",  "value": "§", "id": 12345678901234567890, "price": 1.0 }',
  '{"a":1}\n{"password":"§"}\n{"secret":"§',
])("%s", (template) => {
  expect(text(template.replaceAll("§", PASSWORD))).toBe(template.replaceAll("§", conceal(PASSWORD)));
});

test.each([
  [`Basic ${btoa("kim:open sesame")}`, "Basic §"],
  ["Cookie: sid=a81x; theme=dark\nHost: shop", "Cookie: §\nHost: shop"],
  ["PASSWORD=swordfish", "PASSWORD=§"],
  ["PASSWORD=a&b;c,9!", "PASSWORD=§"],
  [`GITEA_TOKEN=${noise(30)}`, "GITEA_TOKEN=§"],
  ['{"password": 482913}', '{"password": "§"}'],
  ['{"password": "[a8!x"}', '{"password": "§"}'],
  ['{"password": "пароль"}', '{"password": "§"}'],
])("%s becomes %s", (given, kept) => expect(shown(text(given))).toBe(kept));

test.each([
  '{"max_tokens": 4096, "input_tokens": 17, "token": "Hello", "eos_token": "</s>", "token_count": "12345678"}',
  `{"idempotency_key": "${noise(32)}", "nextPageToken": "${noise(32)}", "key": "${noise(32)}"}`,
  '{"properties": {"password": {"type": "string", "description": "At least 8 characters"}}, "required": ["password"]}',
  '{"password": null, "has_password": "set", "api_key": "", "secret": "****", "authorization": "approved by Kim"}',
  '{"api_key": "<your key>", "secret": "$SECRET", "password": "{{ vault.db }}", "apiKey": "YOUR_API_KEY"}',
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 3f2504e0-4f89-41d3-9a0c-0305e82c3301",
  'password = input("Password: ")\nname = input("Name: ")',
  'client = OpenAI(api_key=os.environ["OPENAI_API_KEY"], password=password, secret=pw)',
  "const apiKey = process.env.API_KEY; if (password == other1) token = tokens[0];",
  "function signIn(password: string, secret: Uint8Array): Token {}",
  "private_key = ed25519.Ed25519PrivateKey.generate(); const apiKey = reader.readInt16();",
  "PWD=/home/kim/shop2",
  "The password is incorrect. Bearer authentication needs a basic understanding.",
  "task-management-system-for-teams-2024 and sk-learn-compatible-estimators",
  "http://localhost:3000/@kim and ssh://git@example.com:22/shop and http://a:80?to=kim@example.com",
  `if (pem.startsWith("${SECRETS.pem.split("\n")[0]}")) load(pem);`,
  `cursor ${btoa('{"after":"2025-03-04"}')}`,
  "kim@example.com paid with the card ending in 4242",
])("leaves %s", (given) => expect(text(given)).toBe(given));

test("a password has one token, however it is escaped", () => {
  const password = 'p@ss"/é\\9=';
  const json = JSON.stringify({ password });
  const everyCharacter = (plain) => plain.replace(/./g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const spellings = [
    json,
    json.replace("/", "\\/").replace("é", "\\u00e9"),
    `{"${everyCharacter("password")}":"${everyCharacter(password)}"}`,
    JSON.stringify([JSON.stringify([json])]),
    `log: ${json}`,
    `log: ${JSON.stringify(json)}`,
    `amqp://kim:${encodeURIComponent(password)}@queue`,
    `/sign-in?password=${encodeURIComponent(password)}`,
  ];
  for (const spelling of spellings) expect(text(spelling).match(TOKEN), spelling).toEqual([conceal(password)]);
});

test("no cut leaves part of a private key", () => {
  const numbered = SECRETS.pem.replace(/^/gm, "    12→");
  for (const whole of [SECRETS.pem, numbered, JSON.stringify([JSON.stringify({ file: SECRETS.pem })])]) {
    for (let end = 0; end <= whole.length; end++) {
      const kept = text(whole.slice(0, end));
      for (const line of KEY_LINES) expect(kept, `${end}`).not.toContain(line.slice(0, 4));
    }
  }
  expect(shown(text(SECRETS.pem.slice(40)))).toBe("§");
  expect(text(numbered)).toBe(`    12→${text(SECRETS.pem)}`);
});

test("megabytes of base64 after the start of a secret are no trouble", () => {
  const blob = "a1".repeat(5_000_000);
  const starts = ["sk-", "eyJ", "Bearer ", "Basic ", `${SECRETS.pem.split("\n")[0]}\n`];
  expect(starts.map((start) => text(start + blob).match(TOKEN)?.length ?? 0)).toEqual([1, 0, 1, 0, 1]);
});

test("e-mail addresses and card numbers, when they are enabled", () => {
  const [address, card] = ["kim.o+shop@example.co.uk", "4242".repeat(4)].map(personal.text);
  expect([address, card].map(shown)).toEqual(["§", "§"]);
  expect(personal.text("To\\nKim.O+shop@Example.co.uk. ?to=kim.o%2Bshop%40example.co.uk")).toBe(
    `To\\n${address}. ?to=${address}`,
  );
  expect(personal.text("4242-4242-4242-4242 or 4242 4242 4242 4242.")).toBe(`${card} or ${card}.`);
  expect(personal.text(`{"card":${"4242".repeat(4)}}`)).toBe(`{"card":"${card}"}`);
  expect(shown(personal.text(`db://kim:${PASSWORD}@db.example.com`))).toBe("db://kim:§@db.example.com");
  const others = "4242424242424241 0.4242424242424242 1700000000000004 logo@2x.png git@example.com react@19.1.0";
  expect(personal.text(others)).toBe(others);
});

test("rules add patterns and keys, and turn defaults off", () => {
  const own = redactorWith({
    patterns: ["^EMP-\\d+$", { regex: "project \\p{L}+", ignoreCase: true }],
    keys: ["home address"],
  });
  expect(shown(own.text('{"id":"EMP-7","homeAddress":{"zip":1010},"about":"Project \\u00c9lan"}'))).toBe(
    '{"id":"§","homeAddress":{"zip":"§"},"about":"§"}',
  );
  expect(shown(own.text("home_address: Linz"))).toBe("home_address: §");
  const both = `${SECRETS.jwt} ${SECRETS.aws}`;
  expect(shown(redactorWith({ disable: ["jwt"] }).text(both))).toBe(`${SECRETS.jwt} §`);
  expect(redactorWith({ defaults: false }).text(`password=${both}`)).toBe(`password=${both}`);
});

test.each([
  ["a(", /Unterminated group/],
  ["\\d*", /empty string/],
  ["\\b", /empty string/],
  ["\bEMP", /single quotes/],
  ["/EMP/i", /slashes/],
])("the pattern %j is refused", (pattern, reason) => {
  expect(RedactionRules.safeParse({ patterns: [pattern] }).error?.issues[0].message).toMatch(reason);
});

const PIECES = [
  "password",
  "token",
  "=",
  ": ",
  '"',
  "'",
  "\\",
  "\n",
  " ",
  "{",
  "}",
  "[",
  ",",
  "&",
  "Bearer ",
  "a://b:",
  "@",
];
const jumble = fc
  .array(fc.constantFrom(...PIECES, PASSWORD, "kim@example.com", "123456", SECRETS.gitHub, SECRETS.pem), {
    maxLength: 12,
  })
  .map((pieces) => pieces.join(""));

test("redacting twice changes nothing, even where a pattern fits a token", () => {
  const greedy = redactorWith({ enable: ["email", "card"], patterns: ["\\d{3}", "[a-f]{2}_"] });
  fc.assert(
    fc.property(jumble, fc.constantFrom(text, greedy.text), (given, redact) => {
      expect(redact(redact(given))).toBe(redact(given));
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test("JSON stays valid at every level, and its text fares as it would alone", () => {
  fc.assert(
    fc.property(jumble, fc.jsonValue(), fc.integer({ min: 1, max: 4 }), (said, beside, levels) => {
      let given = `${said} ${SECRETS.stripe}`;
      const alone = text(given);
      for (let level = 0; level < levels; level++) given = JSON.stringify({ beside, said: given }, null, level);
      let kept = text(given);
      for (let level = 0; level < levels; level++) kept = JSON.parse(kept).said;
      expect(kept).toBe(alone);
      expect(kept).not.toContain(SECRETS.stripe);
    }),
    SEEDED,
  );
});
