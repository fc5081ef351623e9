import { bareLog, splitRecord } from "@headwater/model";
import { expect, test } from "vitest";
import { identifiersBeside } from "./identifiers.ts";
import { finderOf, wholeMention } from "./mentions.ts";
import { fieldsOf } from "./record-fields.ts";

const KIM = "kim@example.com";
const TOKEN = "REDACTED_0123456789abcdef0123";

function found(subject, fields) {
  const finder = finderOf(subject, [TOKEN]);
  const texts = splitRecord({ ...bareLog("", "1700000000"), ...fields });
  if (!Object.values(texts).some(finder.suspects)) return undefined;
  const has = (part) => fieldsOf(texts)[part].some(({ text }) => wholeMention(finder, text));
  return has("structure") ? "structure" : has("all") ? "content" : undefined;
}
const ascii = (text) => text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

test.each(['Zoë "Z" O\'Neil', "Straße 5/7", "𠮷田 太郎", "CORP\\kim", "kim+a@example.com", KIM, "ORD-123"])(
  "%s is found however it is written",
  (subject) => {
    const nested = JSON.stringify(ascii(JSON.stringify({ to: subject.toUpperCase() })).replaceAll("/", "\\/"));
    for (const body of [
      subject,
      subject.normalize("NFD"),
      subject.replace(" ", "\n"),
      nested,
      `Write to ${subject}.`,
      `'${subject}'s`,
      JSON.stringify(JSON.stringify(`To:\n${subject}\nHello`)),
      ascii(JSON.stringify(`\x1b[31m${subject}\x1b[0m`)),
      ascii(`«${subject}»`),
      `連絡先は${subject}です`,
      `ติดต่อที่${subject}ครับ`,
      `${subject}에게`,
      encodeURIComponent(`to=${subject}&a`),
      encodeURIComponent(encodeURIComponent(`to ${subject}`)),
      `${new URLSearchParams({ q: `from ${subject} today` })}`,
      `key_${TOKEN}`,
    ])
      expect(found(subject, { body }), body).toBe("content");
    expect(found(subject, { attributes: { [subject]: 1 } })).toBe("content");
    expect(found(subject, { attributes: { "session.id": subject } })).toBe("structure");
    expect(found(subject, { body: subject.slice(0, -1) })).toBeUndefined();
  },
);

test.each([
  [KIM, "ｋｉｍ＠ｅｘａｍｐｌｅ．ｃｏｍ"],
  [KIM, "a,kim@example.com,b"],
  [KIM, "See...kim@example.com...or not"],
  [KIM, "/users/kim@example.com/orders"],
  ["ORD-123", "refund_ORD-123.pdf"],
  ["nina.k", "C:\\Users\\nina.k\\a"],
  ["Kim Lee", "Kim Leeds and Kim Lee"],
  ["+1 555 0100", "tel+1 555 0100"],
  ["90417", "1,90417,2"],
])("%s is whole in %s", (subject, body) => expect(found(subject, { body })).toBe("content"));

test.each([
  [KIM, "joakim@example.com"],
  [KIM, "kim@example.com.au"],
  [KIM, "kim@example.community"],
  [KIM, "a.kim@example.com"],
  [KIM, "a_kim@example.com"],
  [KIM, "a+kim@example.com"],
  [KIM, "o'kim@example.com"],
  [KIM, "jöakim@example.com"],
  ["ORD-123", "ORD-1234"],
  ["ORD-123", "WORD-123"],
  ["ORD-123", "ORD-123-4"],
  ["kim_lee", "kim_lee_41"],
  ["10.0.0.1", "10.0.0.12"],
  ["90417", "0.90417"],
  ["Kim Lee", "Kim Leeds"],
  ["Kim Rene", "Kim Rene\u0301"],
  ["Иван Петров", "Иван Петрова"],
])("%s is only a part of %s", (subject, value) => {
  for (const body of [value, `(${value}).`, ascii(JSON.stringify([value])), encodeURIComponent(value)]) {
    expect(found(subject, { body }), body).toBeUndefined();
    expect([...finderOf(subject).mentions(body)][0].partOf).toBe(value);
  }
});

test("our own field names and times are no mention", () => {
  for (const subject of ["parent", "statusMessage", "1700000000"]) expect(found(subject, {})).toBeUndefined();
});

test("a near miss is not tried in every mixture of cases", () =>
  expect(found(`${"a".repeat(200)}b`, { body: "a".repeat(2000) })).toBeUndefined());

const person = { id: "u-90417", name: "Kim Lee", email: KIM, phone: "555 0100" };
const other = { id: "u-11111", name: "Ana Roy", email: "ana@example.com", phone: "555 0199" };
test.each([
  [JSON.stringify([other, person, other], null, 2), {}, ["u-90417", "Kim Lee", "555 0100"]],
  [
    `Ana Roy <ana@example.com>\nKim Lee <${KIM}>, +44 20 7946 0958, kl@work.example`,
    {},
    ["kl@work.example", "+44 20 7946 0958", "Kim Lee"],
  ],
  [`{"name":"find_user","arguments":{"email":"${KIM}"}}`, { "user.id": "u-90417", "tool.name": "find" }, ["u-90417"]],
  [KIM, { result: '{"customer":"CUS-1","firstName":"Kim","lastName":"Lee"}' }, ["CUS-1", "Kim Lee", "Lee"]],
  [KIM, { result: JSON.stringify([person, other]) }, []],
])("beside the subject in %s", (text, attributes, values) => {
  const others = Object.entries(attributes).map(([key, value]) => ({ key, text: value }));
  const beside = identifiersBeside(wholeMention(finderOf(KIM), text), others).map(({ value }) => value);
  expect(beside.filter((value) => value !== KIM)).toEqual(values);
});
