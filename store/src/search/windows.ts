// To count a list that reads `steps` is to read them all. So a large one is read newest first, in widening windows of time.
import { type Engine, type Params, select } from "../engine/engine.ts";

const HOUR = 3_600_000_000_000n;

/** It sets only the windows' widths, so a rough one loses no row. */
export interface Reach {
  /** What to read FROM for the runs whose steps would be searched. */
  runs: string;
  /** What to read FROM for the steps that meet the conditions which an index serves, if there are any. */
  indexed?: string;
}

export interface WindowSizes {
  /** Up to so many steps are read at once, so that their count is exact. */
  whole: number;
  /** Each window ends when it and those before it hold so many steps. A last one takes the rest. */
  widening: number[];
  /** What an index finds in fewer runs than this, over the first two windows, is rare. */
  rare: number;
}

const SIZES: WindowSizes = { whole: 300_000, widening: [20_000, 200_000, 2_000_000], rare: 10 };

/** `[from, to)`. An end that is absent is open. */
interface Window {
  from?: bigint;
  to?: bigint;
}

export const WHOLE: Window[] = [{}];

/** Windows that cover all times up to `latest`, newest first. */
export async function windowsOver(
  engine: Engine,
  { runs, indexed }: Reach,
  params: Params,
  latest: bigint | undefined,
  { whole, widening, rare } = SIZES,
): Promise<Window[]> {
  const hours = await select<{ hour: number; steps: number }>(
    engine,
    `SELECT toUInt32(if((arrayJoin(step_hours) AS stored) = 0, intDiv(listed_at, ${HOUR}), stored)) AS hour,
      sum(step_count / length(step_hours)) AS steps
    FROM ${runs} GROUP BY hour ORDER BY hour DESC`,
    params,
  );
  if (hours.reduce((sum, { steps }) => sum + steps, 0) <= whole) return WHOLE;

  const windows: Window[] = [];
  let to = latest === undefined ? undefined : latest + 1n;
  let passed = 0;
  for (const { hour, steps } of hours.slice(0, -1)) {
    const from = BigInt(hour) * HOUR;
    if (latest !== undefined && from > latest) continue;
    if (widening.some((size) => passed < size && size <= passed + steps)) {
      windows.push({ from, to });
      to = from;
    }
    passed += steps;
  }
  windows.push({ to });
  if (!indexed || windows.length === 1) return windows;

  // A rare id would take every window to fill no page, while its index makes one pass cheap.
  const end = windows[0].to ?? BigInt(hours[0].hour + 1) * HOUR;
  const sample = inWindow("at", { from: windows[1].from ?? windows[0].from, to: end });
  const sql = `SELECT DISTINCT run_id FROM ${indexed} AND ${sample} LIMIT ${rare}`;
  return (await select(engine, sql, params)).length < rare ? WHOLE : windows;
}

/** A condition on a column of times, or none for all time. */
export function inWindow(time: string, { from, to }: Window): string | undefined {
  const bounds = [from !== undefined && `${time} >= ${from}`, to !== undefined && `${time} <= ${to - 1n}`];
  return bounds.filter(Boolean).join(" AND ") || undefined;
}
