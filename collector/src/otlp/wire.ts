// A look at protobuf's framing that builds no messages and throws no errors, so that it is cheap on any input.

export interface WireField {
  /** The field's number times 8, plus its wire type. */
  tag: number;
  /** Where its content stands. */
  start: number;
  end: number;
}

/** The fields of the message between two offsets. Corrupt bytes give `undefined`, and end it. */
export function* wireFields(bytes: Uint8Array, from = 0, to = bytes.length): Generator<WireField | undefined> {
  let at = from;
  const varint = (): number => {
    let value = 0;
    for (let scale = 1; at < to && scale < 2 ** 70; scale *= 128) {
      const byte = bytes[at++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    return Number.NaN;
  };
  while (at < to) {
    const tag = varint();
    const wireType = tag % 8;
    const number = wireType === 0 || wireType === 2 ? varint() : 0;
    const length = wireType === 2 ? number : FIXED_LENGTHS[wireType];
    if (!(tag >= 8 && number >= 0 && at + length <= to)) return yield undefined;
    yield { tag, start: at, end: at + length };
    at += length;
  }
}

/** By wire type. Nothing follows a number (0) or the marks round a group (3 and 4). */
const FIXED_LENGTHS: Record<number, number> = { 0: 0, 1: 8, 3: 0, 4: 0, 5: 4 };
