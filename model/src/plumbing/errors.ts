/** What the caller sent cannot be used. The message names the cause; it becomes a 400, or exit status 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** The run or event that the caller named does not exist. */
export class NotFoundError extends InputError {
  override name = "NotFoundError";
}

/** The input is over a configured limit, which the message names. */
export class LimitError extends InputError {
  override name = "LimitError";
}
