import { randomInt } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { decompress } from "fzstd";

/** Lower-case letters, which search and redaction leave as they are. */
export const newMarker = () => Array.from({ length: 16 }, () => String.fromCharCode(97 + randomInt(26))).join("");

const ZSTD = Buffer.from("28b52ffd", "hex");

/** The files under a folder that hold the text, as it is or in a ZSTD frame. That takes in parts that are no longer active. */
export function filesHolding(folder, text) {
  return filesUnder(folder)
    .filter((file) => contentsOf(file).some((bytes) => bytes.toString("latin1").toLowerCase().includes(text)))
    .map((file) => relative(folder, file));
}

function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return unlessItFails(() => filesUnder(path), []);
    return entry.isFile() ? [path] : [];
  });
}

function contentsOf(file) {
  const bytes = unlessItFails(() => readFileSync(file));
  const contents = [bytes];
  for (let at = bytes.indexOf(ZSTD); at >= 0; at = bytes.indexOf(ZSTD, at + 1)) {
    // ClickHouse puts a block's size, which includes nine bytes of header, eight bytes before the frame.
    contents.push(
      unlessItFails(() => Buffer.from(decompress(bytes.subarray(at, at + bytes.readUInt32LE(at - 8) - 9)))),
    );
  }
  return contents;
}

/** A merge may have removed the file or its folder, and the four bytes may be no frame's. */
function unlessItFails(read, otherwise = Buffer.alloc(0)) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

/** `sql` gives a query's result as text. Hidden copies of a row count too. */
export async function tablesHolding(sql, text) {
  const tables = (await sql("SELECT name FROM system.tables WHERE database = currentDatabase() ORDER BY name")).trim();
  const holding = [];
  for (const table of tables.split("\n"))
    if ((await sql(`SELECT * FROM ${table}`)).toLowerCase().includes(text)) holding.push(table);
  return holding;
}
