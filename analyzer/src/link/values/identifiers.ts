import { DIGIT } from "./quantities.ts";
import { UNSPACED_LETTER } from "./words.ts";

export const MAX_IDENTIFIER_LENGTH = 400;

const EMAIL = /^[^@]+@[^@]+\.\p{L}{2,}$/u;
const URL = /^\w+:\/\/./;
const ROOTED_PATH = /^(?:(?:~|\.{1,2})?\/|(?:\.{1,2}|[A-Z]:)\\)[^/\\]*[\p{L}\d]/u;
const LONG_PATH = /^[^/]+\/[^/]+\/[^/]|[/\\].*[\p{L}\p{M}\d]\.[a-z][a-z\d]{0,4}$/u;
/** With no folder before it, only a known ending tells a file or a host from `frame.shape`. */
const FILE_OR_HOST = new RegExp(
  String.raw`[\p{L}\p{M}\d]{2}\.(?:${`txt md rst log csv tsv jsonl? ya?ml toml ini cfg conf env lock xml html? s?css sql db pdf docx? xlsx? pptx?
    png jpe?g gif svg webp mp[34] wav zip gz tar parquet pkl bin py ipynb [cm]?[jt]sx? vue go rs rb java kt swift php
    c cc cpp cs h hpp sh tf proto com org net edu gov io ai dev app co uk de fr jp cn ru`
    .split(/\s+/)
    .join("|")})$`,
  "u",
);
const PHONE_OR_VERSION = /^\+?\d+(?:(?:-\d+){2,}|(?:\.\d+){2,})$|^\+\d{7,}$|^\d{3,}-\d{5,}$/;
const FORMS = [EMAIL, URL, ROOTED_PATH, LONG_PATH, FILE_OR_HOST, PHONE_OR_VERSION];
const LETTER = /\p{L}/u;
/** "3rd", "10am", "64GB", "7-inch". */
const MEASURE = /^\p{Sc}?[\d.,]+(?:st|nd|rd|th|[ap]m|[kmgt]i?b|[a-z]{1,2}|-[a-z-]+)$/iu;
/** "%02d", "%.2f". */
const FORMAT = /%\.?\d{1,2}[dsf]\b/;

/** Whether a token is one that does not occur twice by chance. */
export function isIdentifier(text: string): boolean {
  if (text.length < 4 || text.length > MAX_IDENTIFIER_LENGTH || /\s/.test(text)) return false;
  // A row of values is not one value.
  if (/[,;]/.test(text) && !URL.test(text)) return false;
  const isCode =
    DIGIT.test(text) && LETTER.test(text) && !MEASURE.test(text) && !FORMAT.test(text) && !UNSPACED_LETTER.test(text);
  return isCode || FORMS.some((form) => form.test(text));
}
