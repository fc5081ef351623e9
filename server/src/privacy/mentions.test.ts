import { bareLog, splitRecord } from "@headwater/model";
import { expect, test } from "vitest";
import { mentionOf, partWith } from "./mentions.ts";

const found = (subject, fields) =>
  partWith(mentionOf([subject]), splitRecord({ ...bareLog("", "1700000000"), ...fields }));
const ascii = (text) => text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

test.each(['Zoë "Z" O\'Neil', "Straße 5/7", "𠮷田 太郎", "CORP\\kim", "kim+a@example.com"])(
  "%s is found however it is written",
  (subject) => {
    const nested = JSON.stringify(ascii(JSON.stringify({ to: subject.toUpperCase() })).replaceAll("/", "\\/"));
    for (const body of [
      subject,
      subject.normalize("NFD"),
      subject.replace(" ", "\n"),
      nested,
      encodeURIComponent(subject),
    ])
      expect(found(subject, { body })).toBe("content");
    expect(found(subject, { attributes: { [subject]: 1 }, body: subject })).toBe("structure");
    expect(found(subject, { body: subject.slice(0, -1) })).toBeUndefined();
  },
);

test("a content attribute's key is structure, and our own field names and times are no mention", () => {
  expect(found("parent", { attributes: { "gen_ai.prompt.parent": "x" } })).toBe("structure");
  for (const subject of ["parent", "statusMessage", "1700000000"]) expect(found(subject, {})).toBeUndefined();
});
