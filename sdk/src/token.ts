// A token is `hw2.` and then, in base64url: trace id, span id, intent version, plan version, run id, checksum.
// One that opens with `hw1.` has no checksum. Agents have stored such tokens, so they are still read.
import { createHash } from "node:crypto";
import { isSpanContextValid, TraceFlags } from "@opentelemetry/api";
import type { Origin } from "./causes.ts";

const PREFIX = "hw2.";
const CHECKSUM_BYTES = new Map([
  ["hw1.", 0],
  [PREFIX, 4],
]);
const [SPAN_AT, VERSIONS_AT, RUN_AT] = [16, 24, 26];
const MAX_VERSION = 255;

export function toToken({ span, runId = "", versions }: Origin, prefix = PREFIX): string {
  const bytes = Buffer.concat([
    Buffer.from(span.traceId + span.spanId, "hex"),
    Buffer.from([versions.intent, versions.plan].map((version) => Math.min(version, MAX_VERSION))),
    Buffer.from(runId),
  ]);
  const checksum = createHash("sha256").update(bytes).digest().subarray(0, CHECKSUM_BYTES.get(prefix));
  return prefix + Buffer.concat([bytes, checksum]).toString("base64url");
}

export function fromToken(token: unknown): Origin | undefined {
  if (typeof token !== "string") return undefined;
  const prefix = token.slice(0, PREFIX.length);
  const checksumBytes = CHECKSUM_BYTES.get(prefix);
  if (checksumBytes === undefined) return undefined;
  const bytes = Buffer.from(token.slice(prefix.length), "base64url");
  const origin = {
    span: {
      traceId: bytes.toString("hex", 0, SPAN_AT),
      spanId: bytes.toString("hex", SPAN_AT, VERSIONS_AT),
      traceFlags: TraceFlags.SAMPLED,
      isRemote: true,
    },
    versions: { intent: bytes[VERSIONS_AT], plan: bytes[VERSIONS_AT + 1] },
    runId: bytes.toString("utf8", RUN_AT, bytes.length - checksumBytes) || undefined,
  };
  // Node's decoders pass over what they cannot read, so only a token that comes out the same again is sound.
  return isSpanContextValid(origin.span) && toToken(origin, prefix) === token ? origin : undefined;
}
