// A token is `hw1.` and then, in base64url: trace id, span id, intent version, plan version, run id.
import { isSpanContextValid, TraceFlags } from "@opentelemetry/api";
import type { Origin } from "./causes.ts";

const PREFIX = "hw1.";
const [SPAN_AT, VERSIONS_AT, RUN_AT] = [16, 24, 26];
const MAX_VERSION = 255;

export function toToken({ span, runId = "", versions }: Origin): string {
  const bytes = Buffer.concat([
    Buffer.from(span.traceId + span.spanId, "hex"),
    Buffer.from([versions.intent, versions.plan].map((version) => Math.min(version, MAX_VERSION))),
    Buffer.from(runId),
  ]);
  return PREFIX + bytes.toString("base64url");
}

export function fromToken(token: unknown): Origin | undefined {
  if (typeof token !== "string" || !token.startsWith(PREFIX)) return undefined;
  const bytes = Buffer.from(token.slice(PREFIX.length), "base64url");
  const origin = {
    span: {
      traceId: bytes.toString("hex", 0, SPAN_AT),
      spanId: bytes.toString("hex", SPAN_AT, VERSIONS_AT),
      traceFlags: TraceFlags.SAMPLED,
      isRemote: true,
    },
    versions: { intent: bytes[VERSIONS_AT], plan: bytes[VERSIONS_AT + 1] },
    runId: bytes.toString("utf8", RUN_AT) || undefined,
  };
  // Node's decoders pass over what they cannot read, so only a token that comes out the same again is sound.
  return isSpanContextValid(origin.span) && toToken(origin) === token ? origin : undefined;
}
