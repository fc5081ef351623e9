import { ATTR, isObject, type JsonObject } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import { sawHistory } from "../../read/conversation/unsent-prompts.ts";
import { payload } from "../../read/dialects/fields.ts";
import type { Event } from "../../read/event.ts";
import { readToolLists } from "../tool-lists.ts";
import { type Unit, unitDescribedBy } from "./units.ts";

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

/** What the tools' schemas say of their arguments. */
export interface Schemas {
  enumMembers: Set<string>;
  /** By the names of a tool and its parameter: the unit that its description states. */
  units: Map<string, Unit>;
}

export function readSchemas(events: Stream<Event>): Schemas {
  const [enumMembers, units] = [new UndoableSet<string>(), new UndoableMap<string, Unit>()];
  readToolLists(events, [enumMembers, units], (toolDefinitions) => {
    const open = [{ schema: toolDefinitions, tool: "", key: "" }];
    for (const { schema, tool, key } of open) {
      const value = payload(schema);
      if (typeof value !== "object" || value === null) continue;
      const { name, description, enum: listed } = isObject(value) ? value : ({} as JsonObject);
      for (const member of Array.isArray(listed) ? listed : [])
        if (typeof member !== "object" || member === null) enumMembers.add(`${member}`);
      const unit = tool && typeof description === "string" && unitDescribedBy(description);
      if (unit) units.set(`${tool} ${key}`, unit);
      const within = tool || (typeof name === "string" ? name : "");
      for (const [key, schema] of Object.entries(value)) open.push({ schema, tool: within, key });
    }
  });
  return { enumMembers, units };
}
