// A request that was refused may be taken in parts.
import { type JsonSpan, shortened } from "./shorten.ts";

/** Below this, a span's size is not why it was refused. */
const LEAST_BYTES = 16 * 1024;

interface OtlpRequest {
  resourceSpans: { resource: unknown; scopeSpans: { scope: unknown; spans: JsonSpan[] }[] }[];
}

/** Its two halves, or its one span with the longest texts cut. Nothing, if it can be made no smaller. */
export function smaller(body: Uint8Array): Uint8Array[] {
  const { resourceSpans }: OtlpRequest = JSON.parse(new TextDecoder().decode(body));
  const count = resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans)).length;
  const part = (change: (span: JsonSpan, at: number) => JsonSpan | []): Uint8Array => {
    let at = 0;
    const kept = resourceSpans.flatMap(({ resource, scopeSpans }) =>
      scopeSpans.flatMap(({ scope, spans: all }) => {
        const spans = all.flatMap((span) => change(span, at++));
        return spans.length > 0 ? { resource, scopeSpans: [{ scope, spans }] } : [];
      }),
    );
    return Buffer.from(JSON.stringify({ resourceSpans: kept }));
  };
  if (count > 1) return [true, false].map((first) => part((span, at) => (at < count / 2 === first ? span : [])));
  for (let length = body.length >> 1; body.length >= LEAST_BYTES && length >= 256; length >>= 1) {
    const cut = part((span) => shortened(span, length));
    if (cut.length < body.length * 0.75) return [cut];
  }
  return [];
}
