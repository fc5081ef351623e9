// What the HTTP and gRPC receivers have in common.
import { InputError, type Limits, type TraceRecord } from "@headwater/model";
import { type Admission, UnavailableError } from "../admission.ts";
import { checkStorable } from "../crowding.ts";
import type { Fields } from "../fields.ts";
import { decodeRequest, describeRejections, SHAPES } from "./request.ts";
import { GROUP_KEYS, type Signal, signalsOfJson } from "./signal.ts";

export interface Receiver {
  limits: Limits;
  admission: Admission;
  /** Resolves once the records are durable. If it throws, the sender is told to try again. */
  accept(records: TraceRecord[]): Promise<unknown>;
}

export interface ExportResponse {
  partialSuccess?: { rejected: number; errorMessage: string };
}

/** Stores what is good in a request. It throws an `InputError` if nothing is, and sending again would not help. */
export async function receive(signal: Signal, request: unknown, { limits, accept }: Receiver): Promise<ExportResponse> {
  const decoded = decodeRequest(signal, request, limits);
  const { records, rejected, strays } = decoded;
  if (records.length === 0 && rejected === 0) return nothingSent(signal, request as Fields | Buffer);
  if (records.length === 0 && strays === 0) throw new InputError(describeRejections(decoded));
  checkStorable(records, limits);
  try {
    await accept(records);
  } catch {
    // The store's own words may quote other senders' data, so they stay here.
    throw new UnavailableError(`the ${SHAPES[signal].noun}s could not be stored just now; send them again`);
  }
  return rejected > 0 ? { partialSuccess: { rejected, errorMessage: describeRejections(decoded) } } : {};
}

/** OTLP ignores unknown fields, so JSON of another kind succeeds. A warning keeps that from passing unseen. */
function nothingSent(signal: Signal, request: Fields | Buffer): ExportResponse {
  if (request instanceof Uint8Array || Object.keys(request).length === 0) return {};
  if (signalsOfJson(request).includes(signal)) return {};
  const errorMessage = `the request has no ${GROUP_KEYS[signal][0]}, so nothing was stored`;
  return { partialSuccess: { rejected: 0, errorMessage } };
}
