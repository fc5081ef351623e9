import type { Socket } from "node:net";
import type { Metadata, ServerInterceptor, ServerUnaryCall, sendUnaryData, status } from "@grpc/grpc-js";
import { AccessError, InputError, LimitError, type Limits, oneLine } from "@headwater/model";
import { type Admission, UnavailableError } from "../admission.ts";
import { encodeMessage } from "../otlp/protobuf.ts";
import { type Receiver, receive } from "../otlp/receive.ts";
import { type AnySignal, NO_METRICS } from "../otlp/signal.ts";
import { meterCall } from "./meter-call.ts";

interface Options {
  limits: Limits;
  admission: Admission;
  /** Gives where a call's records go, or throws an `AccessError`. It is asked before the request is read. */
  admit(call: { authority: string; authorization?: string }): Receiver["accept"];
  /** Hears of faults of our own. */
  onFault(error: unknown): void;
}

export interface GrpcReceiver {
  serve(connection: Socket): void;
  /** Tells each sender to go away. A connection ends once its calls have. */
  drain(): void;
}

const METHODS: Record<AnySignal, string> = {
  traces: "/opentelemetry.proto.collector.trace.v1.TraceService/Export",
  logs: "/opentelemetry.proto.collector.logs.v1.LogsService/Export",
  metrics: "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export",
};

/** A status travels in a header, and senders drop a connection whose headers are long. */
const DETAILS_LENGTH = 600;

/** Serves OTLP/gRPC on connections that the caller accepts, so that it listens as it does for HTTP. */
export async function otlpGrpcReceiver(options: Options): Promise<GrpcReceiver> {
  // Loaded late, because commands that only read files import this room too.
  const { Metadata, Server, ServerCredentials, ServerInterceptingCall, status } = await import("@grpc/grpc-js");
  const accessCodes = { 401: status.UNAUTHENTICATED, 403: status.PERMISSION_DENIED, 429: status.RESOURCE_EXHAUSTED };
  const admitted = new WeakMap<Metadata, Receiver["accept"]>();

  const gate: ServerInterceptor = (_method, call) => {
    const onReceiveMetadata = (metadata: Metadata, pass: (metadata: Metadata) => void): void => {
      try {
        const authorization = metadata.get("authorization")[0]?.toString();
        admitted.set(metadata, options.admit({ authority: call.getHost(), authorization }));
        meterCall(call, options, statusFor);
      } catch (error) {
        call.sendStatus(statusFor(error));
        return;
      }
      pass(metadata);
    };
    return new ServerInterceptingCall(call, { start: (next) => next({ onReceiveMetadata }) });
  };
  const server = new Server({
    "grpc.max_receive_message_length": options.limits.requestBytes,
    "grpc.enable_channelz": 0,
    interceptors: [gate],
  });

  function statusFor(error: unknown): { code: status; details: string; metadata: Metadata } {
    const [code, message] = refusalFor(error);
    const details = oneLine(message, DETAILS_LENGTH).toWellFormed();
    const metadata = new Metadata();
    // Without this, senders take RESOURCE_EXHAUSTED as final, and drop their spans.
    if (error instanceof AccessError && error.status === 429)
      metadata.set("grpc-status-details-bin", retryStatus(code, details));
    return { code, details, metadata };
  }

  function refusalFor(error: unknown): [status, string] {
    if (error instanceof AccessError) return [accessCodes[error.status], error.message];
    if (error instanceof UnavailableError) return [status.UNAVAILABLE, error.message];
    if (error instanceof LimitError) return [status.RESOURCE_EXHAUSTED, error.message];
    if (error instanceof InputError) return [status.INVALID_ARGUMENT, error.message];
    options.onFault(error);
    return [status.INTERNAL, "Headwater met a fault of its own, and has logged it"];
  }

  for (const signal of Object.keys(METHODS) as AnySignal[]) {
    const handle = (call: ServerUnaryCall<Buffer, object>, reply: sendUnaryData<object>): void => {
      const accept = admitted.get(call.metadata) as Receiver["accept"];
      if (signal === "metrics") reply({ code: status.UNIMPLEMENTED, details: NO_METRICS });
      else {
        receive(signal, call.request, { ...options, accept }).then(
          (response) => reply(null, response),
          (error) => reply(statusFor(error)),
        );
      }
    };
    const encode = (response: object): Buffer => Buffer.from(encodeMessage("Response", response));
    server.register(METHODS[signal], handle, encode, (bytes) => bytes, "unary");
  }

  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  return { serve: (connection) => injector.injectConnection(connection), drain: () => server.tryShutdown(() => {}) };
}

/** A google.rpc.Status that asks for another try in a second. */
function retryStatus(code: status, message: string): Buffer {
  const details = [{ typeUrl: "type.googleapis.com/google.rpc.RetryInfo", value: { retryDelay: { seconds: 1 } } }];
  return Buffer.from(encodeMessage("RpcStatus", { code, message, details }));
}
