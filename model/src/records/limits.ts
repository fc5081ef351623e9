export interface Limits {
  /** One request or upload, after decompression. */
  requestBytes: number;
  /** One attribute value. A longer one is cut, and its length and hash are kept. */
  valueBytes: number;
  /** Levels of nesting in one value. */
  valueDepth: number;
  /** Events in one analysis. */
  events: number;
}

const MIB = 2 ** 20;

export const DEFAULT_LIMITS: Limits = {
  requestBytes: 64 * MIB,
  valueBytes: 16 * MIB,
  valueDepth: 128,
  events: 1_000_000,
};
