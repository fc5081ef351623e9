import type { FileHistory } from "@headwater/model";
import { type Story, section } from "../terminal/story.ts";
import { capped, eventIndex, gapsSection, handleOf, nextSection, room, type Telling } from "./parts.ts";
import { statementLine } from "./why.ts";

export function fileHistoryStory({ summary, statements, edits, gaps, events }: FileHistory, telling: Telling): Story {
  const shown = edits.slice(-room(10, telling));
  const earlier = edits.length - shown.length;
  const last = edits.at(-1);
  const step = last && handleOf(eventIndex(events)(last.event));
  return [
    [{ text: summary, tone: "strong" }],
    capped(statements, 4, telling, statementLine),
    earlier > 0 ? [{ text: `The last ${shown.length} of ${edits.length} (--all shows them all):`, tone: "quiet" }] : [],
    ...shown.map((edit) => section(edit.summary, capped(edit.statements, 10, telling, statementLine))),
    gapsSection(gaps, telling),
    nextSection(step ? [[`Why step ${step} happened`, telling.command("why", step)]] : [], telling),
  ];
}
