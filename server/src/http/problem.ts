import { STATUS_CODES } from "node:http";
import { InputError, LimitError, NotFoundError, oneLine, type Problem } from "@headwater/model";
import { StoreBusyError } from "@headwater/store";
import type { ErrorRequestHandler } from "express";
import type { Logger } from "pino";

const CLIENT_GONE = 499;
const CLOSED_EARLY = ["ERR_STREAM_PREMATURE_CLOSE", "ERR_STREAM_UNABLE_TO_PIPE"];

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
  // Express knows an error handler by its four parameters.
  return (error: NodeJS.ErrnoException, req, res, _next) => {
    const request = { method: req.method, path: req.path };
    const status = res.destroyed && CLOSED_EARLY.includes(error.code ?? "") ? CLIENT_GONE : statusOf(error);
    if (status === CLIENT_GONE) log.debug(request, "The client went before it had its answer.");
    else if (status === 500 || res.headersSent) log.error({ err: error, ...request }, "A request failed.");
    // A broken connection is how the reader of a file learns that it is not whole.
    if (res.headersSent || res.destroyed) return void res.destroy();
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
