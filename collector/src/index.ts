export { readTraceFile } from "./files/read-trace-file.ts";
export { otlpHttpHandler } from "./http/otlp-handler.ts";
export { readBody } from "./http/read-body.ts";
export { encodeOtlpJson } from "./otlp/encode-json.ts";
