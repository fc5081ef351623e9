import { constants, isUtf8 } from "node:buffer";
import { LimitError } from "@headwater/model";

/** Text without its byte order mark. `damaged` says that some bytes were no character, and became U+FFFD. */
export function decodeText(bytes: Uint8Array, declaredCharset = ""): { text: string; damaged: boolean } {
  if (bytes.length > constants.MAX_STRING_LENGTH) {
    throw new LimitError("it is over 512 MiB, the most text that Node.js can hold at once; split it");
  }
  const encoding = utf16Of(bytes) ?? (LATIN_1.test(declaredCharset) && !isUtf8(bytes) ? "latin1" : "utf-8");
  const text = new TextDecoder(encoding).decode(bytes);
  return { text, damaged: encoding === "utf-8" && !isUtf8(bytes) && !isOnlyCutShort(bytes) };
}

const LATIN_1 = /^(iso-8859-1|latin-?1|windows-1252)$/i;

/** JSON opens with an ASCII character, so a zero byte gives UTF-16 away even without a mark. */
function utf16Of([first, second]: Uint8Array): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return "utf-16be";
  return undefined;
}

/** A file that is still being written may end in the middle of a character. */
function isOnlyCutShort(bytes: Uint8Array): boolean {
  return [1, 2, 3].some((tail) => isUtf8(bytes.subarray(0, -tail)));
}
