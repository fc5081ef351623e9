import { type JsonSpan, shortened } from "../shorten.ts";
import { type Bytes, spanField } from "./protobuf.ts";

/** Shorter values are names and ids, which a span is no use without. */
const LEAST_LENGTH = 256;
const STEP = 0.8;

/** Encodes a span within `room`, cutting its longest texts if it must. Undefined if that is not enough. */
export function encodeWithin(span: JsonSpan, room: number): Bytes | undefined {
  let bytes = spanField(span);
  for (let length = room * STEP; bytes.length > room; length *= STEP) {
    if (length < LEAST_LENGTH) return undefined;
    bytes = spanField(shortened(span, Math.floor(length)));
  }
  return bytes;
}
