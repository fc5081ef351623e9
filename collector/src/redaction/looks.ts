// Tells what a generator made from what a person wrote.

const PIECE = /[A-Z]?[a-z]{1,40}|[A-Z]{1,40}(?![a-z])|\d{1,40}/g;
/** Words and numbers are four or five characters long on average. Random text changes its kind after about two. */
const SHORTEST_WORDS = 2.8;

/** Words have twice the vowels of random letters, whose pieces may by chance be longer. */
const FEWEST_VOWELS = 0.27;
const hasFewVowels = (value: string, length: number): boolean =>
  value.replace(/[^aeiou]/gi, "").length < FEWEST_VOWELS * length;

export function looksGenerated(value: string): boolean {
  const pieces = value.slice(0, 200).match(PIECE) ?? [];
  const { length } = pieces.join("");
  if (value.length >= 8 && length < SHORTEST_WORDS * pieces.length) return true;
  const isUnbroken = /^(?=.{0,40}[a-z])(?=.{0,40}[A-Z])[A-Za-z\d+/=]{20,200}$/.test(value);
  return isUnbroken && hasFewVowels(value, length);
}

/** `/run/secrets/db`, `./key.pem` or `C:\keys`, and not base64 that opens with a slash. */
export function isPath(value: string): boolean {
  return /^(?:[~.]{0,2}\/|[A-Z]:\\)[\w.@ /\\${}-]{0,500}$/.test(value) && !looksGenerated(value);
}

/** An address, a date, a measure such as `12-character`, a call, and a name such as `password2`. */
const SOMETHING_ELSE =
  /^[\w.+-]{1,64}@[\w.-]{1,100}\.[a-z]{2,10}$|:\/\/|^\d{1,4}[-/.:]\d\d?[-/.:]\d|^\d{1,3}-[a-z]{3,20}$|^[a-z_.]{4,40}[([]|^[a-z]{1,20}(?:_[a-z]{1,20}){1,5}_?\d{0,2}$|^password\d$/;

/** For a place where a word or a name may stand as well. */
export function looksLikePassword(value: string): boolean {
  if (!/^[^\s\u3000-\uffff]{6,4096}$/.test(value) || SOMETHING_ELSE.test(value) || isPath(value)) return false;
  return /\d|[!#$%&*+=?@^][A-Za-z]/.test(value) || hasRandomCase(value);
}

/** Unlike a name in camel case, whose capitals stand apart and whose words have vowels. */
export function hasRandomCase(value: string): boolean {
  if (!/[a-z][A-Z]/.test(value)) return false;
  return looksGenerated(value) || (/[A-Z][a-z]?[A-Z]/.test(value) && hasFewVowels(value, value.length));
}
