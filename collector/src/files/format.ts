import { InputError, type Json, type Limits, type TraceRecord } from "@headwater/model";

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

/** The file is sound, but holds something other than traces. */
export class UnknownFormatError extends InputError {}

export interface Format<Content = Document[]> {
  name: string;
  /** For the person whose file matched no format. */
  description: string;
  /** True if a file holds all of each run, false if other files may hold more. */
  whole: boolean;
  /** A look at the shape only. A file of this format with faults in it still matches, so that `read` can name them. */
  matches(content: Content): boolean;
  /** The records of each run, in the file's order. */
  read(content: Content, context: FileContext): TraceRecord[][];
}
