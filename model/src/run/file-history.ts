import { z } from "zod";
import { RunEvent } from "./event.ts";
import { Gap } from "./gap.ts";
import { Statement } from "./why.ts";

export const FileQuery = z.strictObject({
  file: z
    .string()
    .min(1)
    .describe("A file's path, or its last parts. `:LINE` after it names a line of the file as the run left it."),
});

/** The edits that wrote a file, or one line of it. */
export const FileHistory = z.object({
  path: z.string(),
  /** Null if no line was asked about. `text` and `writtenBy` are null where the trace does not show them. */
  line: z.object({ number: z.int(), text: z.string().nullable(), writtenBy: z.string().nullable() }).nullable(),
  summary: z.string(),
  /** What the trace cannot tell, and the attempts that failed. */
  statements: z.array(Statement),
  /** Oldest first. For a line, the edit that wrote it, or else those that may have. */
  edits: z.array(
    z.object({
      event: z.string(),
      summary: z.string(),
      /** The first and last of each stretch of its lines that the run left in the file. Null if the trace cannot tell. */
      lines: z.array(z.object({ first: z.int(), last: z.int() })).nullable(),
      request: z.string().nullable(),
      errors: z.array(z.string()),
      /** Those that ran before the file's next edit. For a line, all that ran later. */
      checks: z.array(z.string()),
      statements: z.array(Statement),
    }),
  ),
  gaps: z.array(Gap),
  /** Every event cited above. */
  events: z.array(RunEvent),
});
export type FileHistory = z.infer<typeof FileHistory>;
