import { ATTR, isObject, type Json } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { UndoableSet } from "../../common/undo.ts";
import { sawHistory } from "../../read/conversation/unsent-prompts.ts";
import { payload } from "../../read/dialects/fields.ts";
import type { Event } from "../../read/event.ts";

/** Whether the trace lacks what this step saw or returned, so that a value could have come from it unseen. */
export function lacksContent(event: Event): boolean {
  if (event.span.attributes[ATTR.capture] === "none") return true;
  if (event.kind === "model") return !event.prompt && !sawHistory(event) && !event.request?.input && !event.delegation;
  if (event.kind === "input") return event.input === undefined;
  // Our own SDK records every result, so there an absent one is a function that returned nothing.
  return (
    event.kind === "tool" &&
    event.status === "ok" &&
    event.output === undefined &&
    event.span.attributes[ATTR.stream] === undefined
  );
}

/** Whether part of it is out of sight. Hashes show a copy, but hide a sum or a new spelling. */
export function lostContent({ span }: Event): boolean {
  return span.dropped > 0 || span.attributes[ATTR.cut] !== undefined || span.attributes[ATTR.capture] === "hashed";
}

/** The members of every `enum` in the tools' schemas. */
export function enumMembers(events: Stream<Event>): Set<string> {
  const members = new UndoableSet<string>();
  const seen = new UndoableSet<Json>();
  events.each(({ toolDefinitions }) => {
    if (toolDefinitions === undefined || seen.has(toolDefinitions)) return;
    seen.add(toolDefinitions);
    for (const open = [toolDefinitions]; open.length > 0; ) {
      const value = payload(open.pop());
      const listed = isObject(value) && Array.isArray(value.enum) ? value.enum : [];
      for (const member of listed) if (typeof member !== "object" || member === null) members.add(`${member}`);
      if (typeof value === "object" && value !== null) for (const child of Object.values(value)) open.push(child);
    }
  });
  events.conclude(() => [...members]);
  return members;
}
