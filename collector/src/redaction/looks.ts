// Tells what a generator made from what a person wrote.

const PIECE = /[A-Z]?[a-z]{1,40}|[A-Z]{1,40}(?![a-z])|\d{1,40}/g;
/** Words and numbers are four or five characters long on average. Random text changes its kind after about two. */
const SHORTEST_WORDS = 2.8;

export function looksGenerated(value: string): boolean {
  const pieces = value.slice(0, 200).match(PIECE) ?? [];
  return value.length >= 8 && pieces.join("").length < SHORTEST_WORDS * pieces.length;
}

/** `/run/secrets/db`, `./key.pem` or `C:\keys`, and not base64 that opens with a slash. */
export function isPath(value: string): boolean {
  return /^(?:[~.]{0,2}\/|[A-Z]:\\)[\w.@ /\\${}-]{0,500}$/.test(value) && !looksGenerated(value);
}
