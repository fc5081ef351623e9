import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { type AccessError, InputError, LimitError, type Limits } from "@headwater/model";
import { UnavailableError } from "../admission.ts";
import { checkJsonFields } from "../crowding.ts";
import { decodeText } from "../decode-text.ts";
import { expected } from "../fields.ts";
import { readJson } from "../json-syntax.ts";
import { encodeMessage } from "../otlp/protobuf.ts";
import { type Receiver, receive } from "../otlp/receive.ts";
import { type AnySignal, NO_METRICS } from "../otlp/signal.ts";
import { UnsupportedMediaError, withBody } from "./read-body.ts";

interface Options extends Receiver {
  /** Metrics are refused. */
  signal: AnySignal;
}

interface Reply {
  status: number;
  /** An export response for 200, else a google.rpc.Status. */
  body: object;
  headers?: OutgoingHttpHeaders;
}

const PROTOBUF = "application/x-protobuf";
const JSON_TYPE = "application/json";

/** The google.rpc.Code that goes with each HTTP status. */
const RPC_CODES = { 400: 3, 401: 16, 403: 7, 404: 12, 405: 12, 413: 8, 415: 3, 429: 8, 503: 14 };
const REJECTED_IN_JSON = { traces: "rejectedSpans", logs: "rejectedLogRecords" };

/** Serves OTLP/HTTP. It answers every fault of the sender's; it rejects only for a fault of our own. */
export function otlpHttpHandler(options: Options): (req: IncomingMessage, res: ServerResponse) => Promise<void> {
  return async (req, res) => send(req, res, await answer(req, options).catch(refusalFor));
}

/** Turns a sender away in OTLP's own terms. */
export function refuseOtlp(req: IncomingMessage, res: ServerResponse, { status, message }: AccessError): void {
  send(req, res, failure(status, message));
}

function send(req: IncomingMessage, res: ServerResponse, { status, body, headers }: Reply): void {
  const isProtobuf = mediaTypeOf(req) === PROTOBUF;
  const bytes = isProtobuf
    ? encodeMessage(status === 200 ? "Response" : "RpcStatus", body)
    : Buffer.from(JSON.stringify(body));
  res.writeHead(status, {
    "Content-Type": isProtobuf ? PROTOBUF : JSON_TYPE,
    "Content-Length": bytes.length,
    ...headers,
  });
  res.end(bytes);
}

async function answer(req: IncomingMessage, { signal, ...receiver }: Options): Promise<Reply> {
  if (signal === "metrics") return failure(404, NO_METRICS);
  if (req.method !== "POST") return failure(405, "OTLP is sent with POST", { Allow: "POST" });
  const type = mediaTypeOf(req);
  if (type !== PROTOBUF && type !== JSON_TYPE) {
    throw new UnsupportedMediaError(expected("Content-Type", `${PROTOBUF} or ${JSON_TYPE}`, type).message);
  }
  const response = await withBody(req, receiver, (body) =>
    receive(signal, type === PROTOBUF ? body : jsonOf(body, req, receiver.limits), receiver),
  );
  if (!response.partialSuccess || type === PROTOBUF) return { status: 200, body: response };
  const { rejected, errorMessage } = response.partialSuccess;
  return { status: 200, body: { partialSuccess: { [REJECTED_IN_JSON[signal]]: `${rejected}`, errorMessage } } };
}

function jsonOf(body: Buffer, req: IncomingMessage, limits: Limits): unknown {
  if (body.length === 0) return body;
  const { text } = decodeText(body, /charset="?([\w-]+)/i.exec(req.headers["content-type"] ?? "")?.[1]);
  checkJsonFields(text, limits);
  return readJson(text);
}

function mediaTypeOf(req: IncomingMessage): string | undefined {
  return req.headers["content-type"]?.split(";")[0].trim().toLowerCase();
}

function refusalFor(error: unknown): Reply {
  if (error instanceof UnavailableError) return failure(503, error.message, { "Retry-After": "1" });
  if (error instanceof LimitError) return failure(413, error.message);
  if (error instanceof UnsupportedMediaError) return failure(415, error.message);
  if (error instanceof InputError) return failure(400, error.message);
  throw error;
}

function failure(status: keyof typeof RPC_CODES, message: string, headers?: OutgoingHttpHeaders): Reply {
  return { status, body: { code: RPC_CODES[status], message }, headers };
}
