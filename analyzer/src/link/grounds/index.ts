// A decision has grounds as well as arguments. No value need pass along these links, so all of them are inferred.
import type { Stream } from "../../common/flow.ts";
import type { Event } from "../../read/event.ts";
import type { Use } from "../values/use.ts";
import { linkAnsweredErrors, linkQuotedEdits } from "./errors.ts";
import { linkInstructions } from "./instructions.ts";
import { linkRecords } from "./records.ts";
import { linkDocuments } from "./retrievals.ts";

export function linkGrounds(events: Stream<Event>, uses: Use[][]): void {
  linkDocuments(events);
  linkRecords(events, uses);
  linkAnsweredErrors(events);
  linkQuotedEdits(events);
  linkInstructions(events);
}
