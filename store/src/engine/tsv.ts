// Rows as tab-separated values, which cost less to write and to parse than JSON inside JSON.

/** Or a first row that happened to name the columns would be left out. */
export const TSV_SETTINGS = { input_format_tsv_detect_header: 0 };

/** Any text. No line break is left, so no row can hold the blank line that the embedded engine takes for the end. */
export const tsvText = (text: string): string =>
  text.replace(/[\\\t\n\r]/g, (mark) => JSON.stringify(mark).slice(1, -1));

/** JSON text on one line, which is known to hold no control character. */
export const tsvJson = (json: string): string => json.replaceAll("\\", "\\\\");

/** Each field is a number, hex digits, or has been through one of the above. */
export const tsvRow = (fields: (string | number | boolean)[]): Buffer => Buffer.from(`${fields.join("\t")}\n`);
