import { createHash } from "node:crypto";

/** Seeded choices. Each is a hash of the seed and a counter, so runs are the same on every machine. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: number) {}

  /** From `low` to `high`, both included. */
  int(low: number, high: number): number {
    const draw = createHash("sha256")
      .update(`${this.seed} ${this.draws++}`)
      .digest()
      .readUIntBE(0, 6);
    return low + (draw % (high - low + 1));
  }

  chance(share: number): boolean {
    return this.int(0, 999) < share * 1000;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.int(0, choices.length - 1)];
  }

  several<T>(low: number, high: number, make: () => T): T[] {
    return Array.from({ length: this.int(low, high) }, make);
  }

  chars(alphabet: string, length: number): string {
    return Array.from({ length }, () => this.pick([...alphabet])).join("");
  }
}
