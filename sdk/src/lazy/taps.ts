// A stream is watched through hidden methods of its own, and never replaced. So it keeps its identity, its class
// and its pace, and it is read only when the agent reads it.
import { finished, Readable } from "node:stream";
import { types } from "node:util";
import { guard } from "../guard.ts";
import { Audience } from "./audience.ts";
import type { Follower } from "./follower.ts";

const audiences = new WeakMap<object, Audience>();
const tappedIterators = new WeakSet<object>();

export function canFollow(value: unknown): value is object {
  if (types.isProxy(value) || !Object.isExtensible(value)) return false;
  if (value instanceof Readable) return value.readable;
  // To await a lazy query runs it, and there is no telling whether it will be iterated instead.
  return types.isGeneratorObject(value) || (Symbol.asyncIterator in Object(value) && !("then" in Object(value)));
}

export function follow(stream: object, follower: Follower): void {
  const known = audiences.get(stream);
  const audience = known ?? new Audience();
  audience.add(follower);
  if (known) return;
  audiences.set(stream, audience);
  if (stream instanceof ReadableStream) tapWebStream(stream, audience);
  else if (stream instanceof Readable) tapNodeStream(stream, audience);
  else {
    tapIterator(stream, audience);
    if (!types.isGeneratorObject(stream)) tapIterable(stream, Symbol.asyncIterator, audience);
  }
}

/** Puts `around` in the place of a method, if there is one. `call` calls the original. */
function tap(target: object, key: PropertyKey, around: (call: () => unknown, args: unknown[]) => unknown): void {
  const original = Reflect.get(target, key);
  if (typeof original !== "function") return;
  const value = new Proxy(original, {
    apply: (_, self, args) => {
      const call = (): unknown => Reflect.apply(original, self, args);
      return self === target ? around(call, args) : call();
    },
  });
  const hidden = { configurable: true, writable: true };
  Reflect.defineProperty(target, key, Object.hasOwn(target, key) ? { value } : { value, ...hidden });
}

/** Makes a call to the stream in its step, and tells of the answer, whether that comes now or later. */
function watch(audience: Audience, call: () => unknown, news: News, onError: News = failure): unknown {
  const pass = (answer: unknown): unknown => {
    audience.tell((follower) => news(follower, answer));
    return answer;
  };
  const rethrow = (error: unknown): never => {
    audience.tell((follower) => onError(follower, error));
    throw error;
  };
  try {
    const answer = audience.within(call);
    return types.isPromise(answer) ? answer.then(pass, rethrow) : pass(answer);
  } catch (error) {
    return rethrow(error);
  }
}

type News = (follower: Follower, what: unknown) => void;

const failure: News = (follower, error) => follower.fail(error);
const end: News = (follower) => follower.end();

/** What a generator returns counts as its last item. */
const advance: News = (follower, answer) => {
  const { done, value } = answer as IteratorResult<unknown>;
  follower.watch();
  if (!done || value !== undefined) follower.take(value);
  if (done) follower.end();
};

function tapIterator(iterator: object, audience: Audience): void {
  if (tappedIterators.has(iterator)) return;
  tappedIterators.add(iterator);
  // A `finally` block can yield, and then the generator is not over.
  const stop: News = (follower, answer) => (Object(answer).done === false ? advance : end)(follower, answer);
  tap(iterator, "next", (call) => watch(audience, call, advance));
  tap(iterator, "throw", (call) => watch(audience, call, advance));
  tap(iterator, "return", (call) => watch(audience, call, stop));
}

function tapIterable(iterable: object, key: PropertyKey, audience: Audience): void {
  tap(iterable, key, (call) => {
    const iterator = audience.within(call);
    guard("a stream", () => tapIterator(iterator as object, audience));
    return iterator;
  });
}

/** However it is read, it emits each chunk. A listener would set it flowing, or hide an unhandled error. */
function tapNodeStream(stream: Readable, audience: Audience): void {
  tap(stream, "_read", (call) => audience.within(call));
  tap(stream, "emit", (call, [event, detail]) => {
    if (event === "data") audience.tell((follower) => follower.take(detail));
    // Node ends a stream with an AbortError when its reader stops early.
    else if (event === "error" && Object(detail).code !== "ABORT_ERR")
      audience.tell((follower) => follower.fail(detail));
    else if (event === "error" || event === "end" || event === "close") audience.tell((follower) => follower.end());
    return call();
  });
}

function tapWebStream(stream: ReadableStream, audience: Audience): void {
  // A call can be refused, as on a locked stream, without the stream having failed.
  const cancel = (call: () => unknown): unknown => watch(audience, call, end, () => {});
  const readFailure: News = (follower, error) => stream.locked && follower.fail(error);
  tap(stream, "cancel", cancel);
  tap(stream, "getReader", (call) => {
    const reader = call() as object;
    tap(reader, "read", (read) => watch(audience, read, advance, readFailure));
    tap(reader, "cancel", cancel);
    return reader;
  });
  // An iterator of a library's own making goes through `getReader`.
  for (const key of ["values", Symbol.asyncIterator]) {
    if (Reflect.get(stream, key) === Reflect.get(ReadableStream.prototype, key)) tapIterable(stream, key, audience);
  }
  for (const key of ["pipeTo", "pipeThrough"] as const) {
    tap(stream, key, (call, args) =>
      stream.locked || Object(args[1]).preventCancel ? call() : Reflect.apply(stream[key], relay(stream), args),
    );
  }
  // For readers that pass all of those by, such as `tee()`. It waits, so that a last read is seen first.
  const onFinished = (error: unknown): unknown =>
    setImmediate(() => audience.tell((follower) => (error ? follower.fail(error) : follower.end())));
  finished(stream as never, onFinished);
}

/** A pipe reads out of sight, so it is given a stream that reads through the taps, and holds nothing back. */
function relay(stream: ReadableStream): ReadableStream {
  const reader = stream.getReader();
  const source: UnderlyingDefaultSource = {
    start: (controller) => void reader.closed.catch((error) => controller.error(error)),
    pull: async (controller) => {
      const { done, value } = await reader.read();
      if (!done) return controller.enqueue(value);
      controller.close();
      reader.releaseLock();
    },
    cancel: (reason) => reader.cancel(reason).finally(() => reader.releaseLock()),
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}
