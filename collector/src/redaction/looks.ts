// Tells what a generator made from what a person wrote.

const PIECE = /[A-Z]?[a-z]{1,40}|[A-Z]{1,40}(?![a-z])|\d{1,40}/g;
/** Words and numbers are four or five characters long on average. Random text changes its kind after about two. */
const SHORTEST_WORDS = 2.8;

/** Words have twice the vowels of random letters, whose pieces may by chance be longer. */
const FEWEST_VOWELS = 0.27;

export function looksGenerated(value: string): boolean {
  const pieces = value.slice(0, 200).match(PIECE) ?? [];
  const { length } = pieces.join("");
  if (value.length >= 8 && length < SHORTEST_WORDS * pieces.length) return true;
  const isUnbroken = /^(?=.{0,40}[a-z])(?=.{0,40}[A-Z])[A-Za-z\d+/=]{20,200}$/.test(value);
  return isUnbroken && value.replace(/[^aeiou]/gi, "").length < FEWEST_VOWELS * length;
}

/** `/run/secrets/db`, `./key.pem` or `C:\keys`, and not base64 that opens with a slash. */
export function isPath(value: string): boolean {
  return /^(?:[~.]{0,2}\/|[A-Z]:\\)[\w.@ /\\${}-]{0,500}$/.test(value) && !looksGenerated(value);
}
