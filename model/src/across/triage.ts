// What people say of a whole incident. It changes no run: a finding has its own verdict, in an annotation.
import { z } from "zod";
import { nanos } from "../records/record.ts";

export const Triage = z.object({
  state: z.enum(["open", "confirmed", "dismissed", "fixed"]),
  at: nanos,
  /** When the fix took effect. Null in any other state. */
  fixedAt: nanos.nullable(),
  /** Whose request it was, as the server knew it. */
  caller: z.string(),
  /** A name, as given. Nothing checks it. */
  by: z.string().nullable(),
});
export type Triage = z.infer<typeof Triage>;

export const TriageRequest = z
  .strictObject({
    action: z
      .enum(["confirm", "dismiss", "fix", "reopen", "undo"])
      .describe(
        "A confirmed incident stays in the inbox. A dismissed one leaves it and sends no alerts, whatever runs join it. A fixed one leaves it until a run that started after the fix has the same fault.",
      ),
    run: z
      .string()
      .optional()
      .describe(
        "With confirm or dismiss: the run that the person looked at. Its finding counts in the track record, and no other run's does.",
      ),
    fixedAt: z
      .string()
      .optional()
      .describe("With fix: when the fix took effect, as an age such as 2h or in ISO 8601. By default, now."),
    undoes: nanos.optional().describe("With undo: the `at` of what is taken back. By default, the latest."),
    by: z.string().trim().min(1).max(200).optional().describe("A name to record beside the caller's own."),
  })
  .refine(({ action, run }) => run === undefined || action === "confirm" || action === "dismiss", {
    error: "A run goes only with confirm or dismiss",
  })
  .refine(({ action, fixedAt }) => fixedAt === undefined || action === "fix", "A time of fixing goes only with fix")
  .refine(({ action, undoes }) => undoes === undefined || action === "undo", "`undoes` goes only with undo");
export type TriageRequest = z.infer<typeof TriageRequest>;

/** What stands afterwards. Null if all that was ever said has been taken back. */
export const TriageResult = z.object({ triage: Triage.nullable() });
export type TriageResult = z.infer<typeof TriageResult>;
