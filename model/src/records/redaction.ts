// What redaction leaves in a record.

/** Stands where a model's private reasoning was. */
export const WITHHELD = "[withheld]";

/**
 * A value that is known by its form is replaced wherever it stands. One that is known only by its place, such as a
 * password, may also stand unrecognised elsewhere, so its token says that it is of that kind.
 * In capitals, the first letter cannot form an escape with a backslash before it.
 */
export const TOKEN_PREFIX = { form: "REDACTED_", place: "CONCEALED_" };
export const TOKEN_DIGITS = 20;
