import { isObject, type Json, type JsonObject, setKey } from "@headwater/model";

/** The rows of what may be a pandas dataframe, saved column by column (the default) or with `orient="split"`. */
export function frameRows(frame: JsonObject): JsonObject[] {
  const { columns, data } = frame;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray))
    return (data as Json[][]).map((cells) => Object.fromEntries(cells.map((cell, at) => [columns[at], cell])));
  if (!Object.values(frame).every(isObject)) return [];
  const rows = new Map<string, JsonObject>();
  for (const [column, cells] of Object.entries(frame)) {
    for (const [index, cell] of Object.entries(cells as JsonObject)) {
      if (!rows.has(index)) rows.set(index, {});
      setKey(rows.get(index) as JsonObject, column, cell);
    }
  }
  return [...rows.values()];
}
