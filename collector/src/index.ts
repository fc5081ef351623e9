export { checkStorable } from "./crowding.ts";
export { UnknownFormatError } from "./files/format.ts";
export { readTraceFile, startsLikeTraceFile, whatIsRead } from "./files/read-trace-file.ts";
export { otlpGrpcReceiver } from "./grpc/otlp-grpc.ts";
export { otlpHttpHandler, refuseOtlp } from "./http/otlp-handler.ts";
export { readBody } from "./http/read-body.ts";
export { encodeOtlpJson } from "./otlp/encode-json.ts";
export { decodeUnlabelled } from "./otlp/unlabelled.ts";
