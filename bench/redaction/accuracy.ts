// What redaction catches and what it spoils: npm run bench -- redaction
import { createHash } from "node:crypto";
import { HARMLESS_FORMS, SECRET_FORMS } from "./held-out.ts";

const ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const PRINTABLE = Array.from({ length: 94 }, (_, at) => String.fromCharCode(33 + at)).join("");
const DRAWS = 50;

function drawn(alphabet: string, length: number, seed: string): string {
  const bytes = createHash("shake256", { outputLength: length }).update(seed).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

function cardNumber(seed: string): string {
  const digits = `4${drawn("0123456789", 14, seed)}`;
  const sum = [...digits].reduce((all, digit, at) => all + (at % 2 ? +digit : ((2 * +digit) % 10) + +(+digit > 4)), 0);
  return digits + ((10 - (sum % 10)) % 10);
}

const VALUES: Record<string, (seed: string) => string> = {
  "§": (seed) => drawn(`${ALPHANUMERIC}!#$%&*+-.=?@^_`, 16, seed),
  "¤": (seed) => drawn(ALPHANUMERIC, 40, seed),
  "¢": cardNumber,
};

/** Six characters in a row count as a leak. */
const leaks = (kept: string, secret: string): boolean =>
  Array.from({ length: secret.length - 5 }, (_, at) => secret.slice(at, at + 6)).some((part) => kept.includes(part));

export function printAccuracy(redact: (text: string) => string): void {
  const trials = (form: string) =>
    Array.from({ length: DRAWS }, (_, draw) => {
      const [mark = "§"] = /[§¤¢]/.exec(form) ?? [];
      const secret = VALUES[mark](`${form}${draw}`);
      const given = form.replace(mark, () => secret);
      return { secret, given, kept: redact(given) };
    });
  const caught = SECRET_FORMS.flatMap(trials).filter(({ kept, secret }) => !leaks(kept, secret)).length;
  console.log(`held out: ${caught} of ${SECRET_FORMS.length * DRAWS} secrets caught, in ${SECRET_FORMS.length} forms`);
  const spoiled = HARMLESS_FORMS.filter((form) => trials(form).some(({ given, kept }) => kept !== given)).length;
  console.log(`held out: ${spoiled} of ${HARMLESS_FORMS.length} harmless forms changed`);
  const passwords = Array.from({ length: 20_000 }, (_, at) => drawn(PRINTABLE, 12 + (at % 21), `${at}`));
  const leaked = passwords.filter((password) => leaks(redact(`DB_PASSWORD=${password}\n`), password)).length;
  console.log(`after DB_PASSWORD=: ${leaked} of ${passwords.length} passwords of any printable characters leaked`);
}
