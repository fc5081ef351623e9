import type { Tally } from "@headwater/model";

export type Pairs = [value: string, runs: number][];

/** SQL for `Pairs`: the commonest of the values that a group's rows list, among those that meet the condition. */
export function commonest(values: string, most: number, condition = "1"): string {
  const ones = `mapFromArrays(CAST(${values} AS Array(String)), arrayWithConstant(length(${values}), 1))`;
  const counted = `CAST(sumMapIf(${ones}, ${condition}) AS Array(Tuple(String, UInt32)))`;
  return `arraySlice(arraySort(pair -> (-toInt64(pair.2), pair.1), ${counted}), 1, ${most})`;
}

export const tally = (pairs: Pairs): Tally => pairs.map(([value, runs]) => ({ value, runs }));
