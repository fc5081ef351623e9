/** Values grouped by a number below `size`, such as an event's index, in two flat arrays. */
export class Groups<T> {
  /** By group, and within one as they were given. */
  readonly all: T[];
  /** Where each group starts in `all`, and so where the one before it ends. */
  readonly offsets: number[];

  constructor(size: number, values: T[], groupOf: (value: T) => number) {
    const groups = values.map(groupOf);
    const offsets = new Array<number>(size + 1).fill(0);
    for (let at = 0; at < groups.length; at++) offsets[groups[at]]++;
    for (let group = 0; group < size; group++) offsets[group + 1] += offsets[group];
    // Each offset is now the end of its group. Filling from the back leaves it at the start.
    const all = values.slice();
    for (let at = groups.length - 1; at >= 0; at--) all[--offsets[groups[at]]] = values[at];
    this.all = all;
    this.offsets = offsets;
  }

  of(group: number): T[] {
    return this.all.slice(this.offsets[group], this.offsets[group + 1]);
  }

  forEach(group: number, visit: (value: T) => void): void {
    for (let at = this.offsets[group]; at < this.offsets[group + 1]; at++) visit(this.all[at]);
  }
}
