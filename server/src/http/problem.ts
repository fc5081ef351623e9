import { STATUS_CODES } from "node:http";
import { InputError, LimitError, NotFoundError, oneLine, type Problem } from "@headwater/model";
import { StoreBusyError } from "@headwater/store";
import type { ErrorRequestHandler } from "express";
import type { Logger } from "pino";

/** A refusal with a status of its own. Express's errors have the same shape. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function problemHandler(log: Logger): ErrorRequestHandler {
  return (error: Error, req, res, next) => {
    if (res.headersSent) return next(error);
    const status = statusOf(error);
    if (status === 500) log.error({ err: error, method: req.method, path: req.path }, "A request failed.");
    if (status === 503) res.set("Retry-After", "1");
    const detail = status >= 500 ? oneLine(error.message, 500) : error.message;
    const problem: Problem = { title: STATUS_CODES[status] ?? "Error", status, detail };
    res.status(status).type("application/problem+json").json(problem);
  };
}

function statusOf(error: Error): number {
  if (error instanceof NotFoundError) return 404;
  if (error instanceof LimitError) return 413;
  if (error instanceof InputError) return 400;
  if (error instanceof StoreBusyError) return 503;
  return "status" in error && typeof error.status === "number" ? error.status : 500;
}
