// Bounds the memory that requests take, from their first byte until they are answered.
import type { Limits } from "@headwater/model";

/** What others can hold beside one request of the largest size. */
const SPARE_BYTES = 32 * 2 ** 20;
/** What a request costs whatever its size, so that their number is bounded too. */
const ENTRY_BYTES = 16 * 1024;
/** A body has to go on arriving at this pace. */
const PACE = { bytes: 64 * 1024, ms: 10_000 };

/** Nothing was wrong with the request, and the sender should try again. */
export class UnavailableError extends Error {
  readonly status = 503;
}

/** One request's part of the budget. */
export interface Share {
  /** Throws an `UnavailableError` unless there is room for that many more just now. */
  expect(bytes: number): void;
  /** The same, and then holds them. Only what has arrived is held, so to announce a large body takes no room. */
  take(bytes: number): void;
  /** Calls `refuse` if the body comes too slowly, until the function that it returns is called. */
  watch(refuse: (error: UnavailableError) => void): () => void;
  release(): void;
}

export class Admission {
  bytes = 0;
  readonly #budget: number;

  constructor(
    limits: Limits,
    private readonly onRefusal: (reason: "bytes" | "stalled") => void = () => {},
  ) {
    this.#budget = limits.requestBytes + SPARE_BYTES;
  }

  enter(): Share {
    let held = 0;
    let released = false;
    const give = (bytes: number): void => {
      held -= bytes;
      this.bytes -= bytes;
    };
    const expect = (bytes: number): void => {
      // The only request is never refused: packed and unpacked together, it may be over the budget.
      if (this.bytes + bytes <= this.#budget || this.bytes === held) return;
      this.onRefusal("bytes");
      throw new UnavailableError("too many bytes of other requests are in flight; send this one again");
    };
    const take = (bytes: number): void => {
      if (released) throw new UnavailableError("the sender has gone");
      expect(bytes);
      give(-bytes);
    };
    const watch: Share["watch"] = (refuse) => {
      let before = held;
      const timer = setInterval(() => {
        if (held - before < PACE.bytes) {
          clearInterval(timer);
          this.onRefusal("stalled");
          refuse(new UnavailableError("the request was arriving too slowly; send it again"));
        }
        before = held;
      }, PACE.ms);
      return () => clearInterval(timer);
    };
    const release = (): void => {
      released = true;
      give(held);
    };
    take(ENTRY_BYTES);
    return { expect, take, watch, release };
  }
}
