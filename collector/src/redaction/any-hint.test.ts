import { expect, test } from "vitest";
import { anyHint } from "./any-hint.ts";

const HINTS = [
  String.raw`pwd?[:=]|(?<![a-z]e)ab\b`,
  "-(?=--)(?<=KEY-)",
  String.raw`[\]:]\d{2,3}(?!x)|\u00f1a|^x\{$`,
  "(?:п|П)а|密码|a(?:b+|c*)\\(",
];
const PIECES = [...new Set("pPwd:=abcex-]1 ñÑпПа密码{("), "key", "--", "pw", "12"];

test("it answers as the plain pattern does, for every text of up to four pieces", () => {
  const [plain, quick] = [new RegExp(HINTS.join("|"), "i"), anyHint(HINTS)];
  let texts = [""];
  for (let length = 0; length < 4; length++) {
    texts = texts.flatMap((text) => PIECES.map((piece) => text + piece));
    expect(texts.filter((text) => quick(text) !== plain.test(text))).toEqual([]);
  }
  expect(["a key---", "pwd", "xx PW=", "Ña"].map(quick)).toEqual([true, false, true, true]);
});
