// CSV, with a delimiter that JSON text never holds. A record's texts then go in as they are, not escaped a second time.

const DELIMITER = "\x1f";

export const CSV_SETTINGS = { format_csv_delimiter: DELIMITER, input_format_csv_detect_header: 0 };

/** A field must be `quoted`, unless it is a number, hex digits, a JSON object or empty. */
export const csvRow = (fields: (string | number | boolean)[]): Buffer => Buffer.from(`${fields.join(DELIMITER)}\n`);

/** CSV has no escape for a line break, and the embedded engine takes a blank line for the end of the rows. */
export const fitsCsv = (text: string): boolean => !text.includes("\n");

export const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;
