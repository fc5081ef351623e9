import type { Json, Limits, TraceRecord } from "@headwater/model";

/** A file's one JSON value, or one of its JSON Lines. */
export interface Document {
  value: Json;
  /** Only in JSON Lines. */
  line?: number;
}

export interface FileContext {
  limits: Limits;
  warn(message: string): void;
}

export interface Format {
  name: string;
  /** For the person whose file matched no format. */
  description: string;
  /** True if a file holds all of each run, false if other files may hold more. */
  whole: boolean;
  /** A look at the shape only. A file of this format with faults in it still matches, so that `read` can name them. */
  matches(documents: Document[]): boolean;
  /** The records of each run, in the file's order. */
  read(documents: Document[], context: FileContext): TraceRecord[][];
}
