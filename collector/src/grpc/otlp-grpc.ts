import type { Socket } from "node:net";
import type { ServerUnaryCall, sendUnaryData, status } from "@grpc/grpc-js";
import { InputError, LimitError, oneLine } from "@headwater/model";
import { encodeMessage } from "../otlp/protobuf.ts";
import { type Receiver, receive, UnavailableError } from "../otlp/receive.ts";
import { type AnySignal, NO_METRICS } from "../otlp/signal.ts";

interface Options extends Receiver {
  /** Why a call to this authority is not answered, if it is not. */
  whyForbidden(authority: string): string | undefined;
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
  const { Server, ServerCredentials, status } = await import("@grpc/grpc-js");
  const server = new Server({
    "grpc.max_receive_message_length": options.limits.requestBytes,
    "grpc.enable_channelz": 0,
  });

  function refusalFor(error: unknown): [status, string] {
    if (error instanceof UnavailableError) return [status.UNAVAILABLE, error.message];
    if (error instanceof LimitError) return [status.RESOURCE_EXHAUSTED, error.message];
    if (error instanceof InputError) return [status.INVALID_ARGUMENT, error.message];
    options.onFault(error);
    return [status.INTERNAL, "Headwater met a fault of its own, and has logged it"];
  }

  for (const signal of Object.keys(METHODS) as AnySignal[]) {
    const handle = (call: ServerUnaryCall<Buffer, object>, reply: sendUnaryData<object>): void => {
      const refuse = (code: status, message: string): void =>
        reply({ code, details: oneLine(message, DETAILS_LENGTH).toWellFormed() });
      const forbidden = options.whyForbidden(call.getHost() ?? "");
      if (forbidden) refuse(status.PERMISSION_DENIED, forbidden);
      else if (signal === "metrics") refuse(status.UNIMPLEMENTED, NO_METRICS);
      else {
        receive(signal, call.request, options).then(
          (response) => reply(null, response),
          (error) => refuse(...refusalFor(error)),
        );
      }
    };
    const encode = (response: object): Buffer => Buffer.from(encodeMessage("Response", response));
    server.register(METHODS[signal], handle, encode, (bytes) => bytes, "unary");
  }

  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  return { serve: (connection) => injector.injectConnection(connection), drain: () => server.tryShutdown(() => {}) };
}
