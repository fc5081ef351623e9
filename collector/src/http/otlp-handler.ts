import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { InputError, isObject, LimitError, type Limits, type TraceRecord } from "@headwater/model";
import { decodeText } from "../decode-text.ts";
import { expected } from "../fields.ts";
import { readJson } from "../json-syntax.ts";
import { encodeMessage } from "../otlp/protobuf.ts";
import { decodeRequest, describeRejections, resourceSpansOf } from "../otlp/request.ts";
import { readBody, UnsupportedMediaError } from "./read-body.ts";

interface Options {
  signal: "traces";
  limits: Limits;
  /** Resolves once the records are durable. If it throws, the sender is told to try again. */
  accept(records: TraceRecord[]): Promise<unknown>;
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
const RPC_CODES = { 400: 3, 405: 12, 413: 8, 415: 3, 503: 14 };

/** Serves OTLP/HTTP. It answers every fault of the sender's; it rejects only for a fault of our own. */
export function otlpHttpHandler(options: Options): (req: IncomingMessage, res: ServerResponse) => Promise<void> {
  return async (req, res) => {
    const { status, body, headers } = await exportSpans(req, options).catch(refusalFor);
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
  };
}

async function exportSpans(req: IncomingMessage, { limits, accept }: Options): Promise<Reply> {
  if (req.method !== "POST") return failure(405, "OTLP is sent with POST", { Allow: "POST" });
  const request = await readRequest(req, limits);
  const decoded = decodeRequest(request, limits);
  const { records, rejected } = decoded;
  if (records.length === 0) return rejected > 0 ? failure(400, describeRejections(decoded)) : nothingSent(request);
  try {
    await accept(records);
  } catch {
    // The store's own words may quote other senders' data, so they stay here.
    return failure(503, "the spans could not be stored just now; send them again", { "Retry-After": "1" });
  }
  return rejected > 0 ? partialSuccess(rejected, describeRejections(decoded)) : { status: 200, body: {} };
}

async function readRequest(req: IncomingMessage, limits: Limits): Promise<unknown> {
  const type = mediaTypeOf(req);
  if (type !== PROTOBUF && type !== JSON_TYPE) {
    throw new UnsupportedMediaError(expected("Content-Type", `${PROTOBUF} or ${JSON_TYPE}`, type).message);
  }
  const body = await readBody(req, limits);
  if (type === PROTOBUF || body.length === 0) return body;
  const charset = /charset="?([\w-]+)/i.exec(req.headers["content-type"] ?? "")?.[1];
  return readJson(decodeText(body, charset).text);
}

function mediaTypeOf(req: IncomingMessage): string | undefined {
  return req.headers["content-type"]?.split(";")[0].trim().toLowerCase();
}

/** OTLP ignores unknown fields, so JSON of another kind succeeds. A warning keeps that from passing unseen. */
function nothingSent(request: unknown): Reply {
  const isJson = isObject(request) && !Buffer.isBuffer(request);
  return isJson && Object.keys(request).length > 0 && resourceSpansOf(request) === undefined
    ? partialSuccess(0, "the request has no resourceSpans, so nothing was stored")
    : { status: 200, body: {} };
}

function partialSuccess(rejected: number, errorMessage: string): Reply {
  return { status: 200, body: { partialSuccess: { rejectedSpans: `${rejected}`, errorMessage } } };
}

function refusalFor(error: unknown): Reply {
  if (error instanceof LimitError) return failure(413, error.message);
  if (error instanceof UnsupportedMediaError) return failure(415, error.message);
  if (error instanceof InputError) return failure(400, error.message);
  throw error;
}

function failure(status: keyof typeof RPC_CODES, message: string, headers?: OutgoingHttpHeaders): Reply {
  return { status, body: { code: RPC_CODES[status], message }, headers };
}
