/** In order. An item with more records than a batch may hold is alone in its own. */
export function inBatches<Item extends { records: number }>(
  items: Item[],
  most: { records: number; items?: number },
): Item[][] {
  const batches: Item[][] = [];
  let room = 0;
  for (const item of items) {
    if (item.records > room || batches.at(-1)?.length === (most.items ?? Infinity)) {
      batches.push([]);
      room = most.records;
    }
    batches[batches.length - 1].push(item);
    room -= item.records;
  }
  return batches;
}
