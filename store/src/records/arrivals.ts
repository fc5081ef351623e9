// Which traces have had records lately, in any project, and how far the sealer has got with them.
import { type Engine, jsonRows, select } from "../engine/engine.ts";
import { nowNanos } from "../engine/time.ts";

/** It bounds the answer when there is much to catch up on. */
const LONGEST_NANOS = 30_000_000_000n;

export interface Arrivals {
  /** Those received after `from`, up to `through`. That is `to`, or earlier if more remain. */
  between(from: bigint, to: bigint): Promise<{ traces: { project: string; traceId: string }[]; through: bigint }>;
  sealedThrough(): Promise<bigint>;
  markSealedThrough(time: bigint): Promise<void>;
}

export function arrivals(engine: Engine): Arrivals {
  const BETWEEN = "records WHERE received_at > {from:UInt64} AND received_at <= {to:UInt64}";
  return {
    async between(from, to) {
      let through = to;
      if (to - from > LONGEST_NANOS) {
        const sql = `SELECT minOrNull(received_at) AS first FROM ${BETWEEN}`;
        const [{ first }] = await select<{ first: string | null }>(engine, sql, { from: `${from}`, to: `${to}` });
        if (first === null) return { traces: [], through };
        if (BigInt(first) + LONGEST_NANOS < to) through = BigInt(first) + LONGEST_NANOS;
      }
      const sql = `SELECT DISTINCT project, trace_id AS traceId FROM ${BETWEEN} ORDER BY project, traceId`;
      return { traces: await select(engine, sql, { from: `${from}`, to: `${through}` }), through };
    },

    async sealedThrough() {
      const [{ time }] = await select<{ time: string }>(engine, "SELECT max(through) AS time FROM seal_progress");
      // A mark in the future, as from a clock that was once ahead, would stop all sealing until then.
      return BigInt(time) > nowNanos() ? 0n : BigInt(time);
    },

    markSealedThrough: (time) => engine.insert("seal_progress", jsonRows([{ id: 0, through: `${time}` }])),
  };
}
