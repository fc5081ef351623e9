import type { Event } from "../../read/event.ts";
import { inferredLink, type Link } from "../../read/link.ts";

const MAX_EDITS = 16;
/** Tests seldom read prose, logs, tables or pictures. */
const NOT_CODE = /\.(?:md|rst|txt|log|out|csv|tsv|pdf|png|jpe?g|gif|svg)$/i;

/**
 * Links a test run to the latest edits of code since the tests before it. Checks in a row, such as a linter and then
 * the tests, share those edits. The trace does not show what a test covers, so this is a presumption.
 */
export function linkChecks(events: Event[], links: Link[]): void {
  let edits: { edit: Event; file: string }[] = [];
  let checked = false;
  for (const event of events) {
    const file = event.writes?.find(({ id }) => id.startsWith("file:") && !NOT_CODE.test(id))?.id;
    if (file && event.status !== "error") {
      edits = [...(checked ? [] : edits), { edit: event, file }].slice(-MAX_EDITS);
      checked = false;
    } else if (event.kind === "validation" && event.inferred?.includes("kind")) {
      checked = true;
      for (const { edit, file } of edits) {
        links.push({
          ...inferredLink(edit, event, "evidence", 0.6),
          relation: "verifies",
          evidence: [{ value: file }],
        });
      }
    }
  }
}
