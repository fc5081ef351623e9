/** The server, or the place that output goes to, failed. Nothing was wrong with what the user asked. */
export class OutsideError extends Error {}

/** Whoever read our output has had enough, as `head` does. */
export class OutputClosed extends Error {}
