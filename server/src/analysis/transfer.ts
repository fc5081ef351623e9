// Large buffers are moved between threads. To copy them would hold up the one that takes in traces.
import { move, transferableSymbol, valueSymbol } from "piscina";

/** A small buffer may share its memory with others, and is left to be copied. */
export function memoryOf(buffers: Uint8Array[]): ArrayBuffer[] {
  return buffers
    .filter(({ length, buffer }) => length > 0 && length === buffer.byteLength)
    .map(({ buffer }) => buffer as ArrayBuffer);
}

/** For a worker to return, in place of a result that holds these buffers. */
export function moving<Result extends object>(result: Result, buffers: Uint8Array[]): Result {
  return move({ [valueSymbol]: result, [transferableSymbol]: memoryOf(buffers) }) as unknown as Result;
}
