/** Values grouped by a number below `size`, such as an event's index, in two flat arrays. */
export class Groups<T> {
  /** By group, and within one as they were given. */
  readonly all: T[];
  private readonly offsets: Uint32Array;

  constructor(size: number, values: T[], groupOf: (value: T) => number) {
    const groups = values.map(groupOf);
    this.offsets = new Uint32Array(size + 1);
    for (const group of groups) this.offsets[group + 1]++;
    for (let group = 0; group < size; group++) this.offsets[group + 1] += this.offsets[group];
    const free = this.offsets.slice();
    this.all = values.slice();
    groups.forEach((group, at) => {
      this.all[free[group]++] = values[at];
    });
  }

  of(group: number): T[] {
    return this.all.slice(this.offsets[group], this.offsets[group + 1]);
  }
}
