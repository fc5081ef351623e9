/** A newer server may send a value that the table lacks, and then its own name must do. */
export function wordsFor<Value extends string>(table: Record<Value, string>, value: Value): string {
  return Object.hasOwn(table, value) ? table[value] : value;
}
