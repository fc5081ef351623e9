// One block of snappy or LZ4. The Kafka client's WebAssembly decoders trap on bad data, and after enough traps they fail
// for good, with its checksums. The JavaScript ones take a block that is cut short for a whole one.

/** Both formats are a run of literals and of copies from earlier in the output. Any read out of bounds throws. */
class Block {
  at = 0;

  constructor(
    private readonly packed: Buffer,
    private readonly plain: Buffer,
    public size: number,
  ) {}

  get isDone(): boolean {
    return this.at === this.packed.length;
  }

  number(bytes: number): number {
    if (this.at + bytes > this.packed.length) throw new Error("it is cut short");
    this.at += bytes;
    return this.packed.readUIntLE(this.at - bytes, bytes);
  }

  /** These two give false if the output is full. */
  literal(length: number): boolean {
    if (this.at + length > this.packed.length) throw new Error("it is cut short");
    if (this.size + length > this.plain.length) return false;
    for (const end = this.at + length; this.at < end; ) this.plain[this.size++] = this.packed[this.at++];
    return true;
  }

  copy(back: number, length: number): boolean {
    if (back === 0 || back > this.size) throw new Error("it copies from before its start");
    if (this.size + length > this.plain.length) return false;
    for (const end = this.size + length; this.size < end; this.size++)
      this.plain[this.size] = this.plain[this.size - back];
    return true;
  }
}

/** Each writes into `plain` from that place on, and gives where it ends, or nothing if it does not fit. */
export type BlockDecoder = (packed: Buffer, plain: Buffer, from: number) => number | undefined;

export const snappyBlock: BlockDecoder = (packed, plain, from) => {
  const block = new Block(packed, plain, from);
  let stated = 0;
  for (let [shift, byte] = [0, 0x80]; byte & 0x80 && shift < 35; shift += 7) {
    byte = block.number(1);
    stated += (byte & 0x7f) * 2 ** shift;
  }
  while (!block.isDone) {
    const tag = block.number(1);
    const kind = tag & 3;
    const high = tag >> 2;
    let fits: boolean;
    if (kind === 0) fits = block.literal(1 + (high < 60 ? high : block.number(high - 59)));
    else if (kind === 1) fits = block.copy(((tag >> 5) << 8) + block.number(1), 4 + (high & 7));
    else fits = block.copy(block.number(kind === 2 ? 2 : 4), 1 + high);
    if (!fits) return undefined;
  }
  if (block.size !== from + stated) throw new Error("it is not of the size that it states");
  return block.size;
};

export const lz4Block: BlockDecoder = (packed, plain, from) => {
  const block = new Block(packed, plain, from);
  const length = (nibble: number): number => {
    let sum = nibble;
    for (let byte = nibble === 15 ? 255 : 0; byte === 255; sum += byte) byte = block.number(1);
    return sum;
  };
  while (!block.isDone) {
    const token = block.number(1);
    if (!block.literal(length(token >> 4))) return undefined;
    if (!block.isDone && !block.copy(block.number(2), 4 + length(token & 15))) return undefined;
  }
  return block.size;
};

export const storedBlock: BlockDecoder = (packed, plain, from) =>
  from + packed.length > plain.length ? undefined : from + packed.copy(plain, from);
