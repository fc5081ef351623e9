import { sameJson } from "@headwater/model";
import { pop, UndoableMap, UndoableSet } from "../../common/undo.ts";
import type { ToolResult } from "../dialects/messages.ts";
import type { Event } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { leavesOf, textOf } from "../payloads.ts";

/** Among more calls than this that were asked for together, their order alone tells which a result answers. */
const MAX_RIVALS = 64;

const GUESSED =
  "The results of {n} bear other ids than the calls, so which answers which is a guess from their words and order.";

/** Tool calls whose results no model has been shown yet. */
export class OpenCalls {
  private readonly queues = new UndoableMap<string, Event[]>();
  private readonly byAsker = new UndoableMap<Event | undefined, Event[]>();
  private readonly taken = new UndoableSet<Event>();

  constructor(private readonly gaps: Gaps) {}

  add(tool: Event): void {
    this.queues.append("any", tool);
    this.byAsker.append(tool.requestedBy, tool);
    this.queues.append(`name ${tool.name}`, tool);
    if (tool.callId) this.queues.append(`id ${tool.callId}`, tool);
  }

  /** The nearest open call that `result` can answer. `isFresh` if no earlier prompt held it. */
  take(result: ToolResult, isFresh: boolean): Event | undefined {
    const tool = this.nearest(`id ${result.id}`) ?? this.withoutId(result, isFresh);
    if (tool) this.taken.add(tool);
    return tool;
  }

  /** Of calls asked for together: the one that recorded this result, or else the first. */
  private withoutId({ id, name, output }: ToolResult, isFresh: boolean): Event | undefined {
    const first = this.nearest(name ? `name ${name}` : "any");
    const together = this.byAsker.get(first?.requestedBy) ?? [];
    const mayAnswer = (tool: Event): boolean =>
      !this.taken.has(tool) &&
      (!name || tool.name === name) &&
      (!id || !tool.callId || (isFresh && styleOf(id) !== styleOf(tool.callId)));
    if (!first?.requestedBy || together.length > MAX_RIVALS) return first && mayAnswer(first) ? first : undefined;
    const rivals = together.filter(mayAnswer);
    const recorded = rivals.find((tool) => tool.output !== undefined && sameJson(tool.output, output));
    if (recorded || !id || !rivals[0]?.callId) return recorded ?? rivals[0];
    // Where results have ids, they may be sent in any order. These ids match nothing, so the pairing is a guess.
    const unanswered = rivals.filter((tool) => tool.output === undefined);
    if (unanswered.length > 1) this.gaps.add("missing-result", GUESSED, ...unanswered);
    return namedIn(textOf(output), rivals) ?? rivals[0];
  }

  /** The open calls of `model`, if `report` can be their result: it quotes each, or one call alone lacks its own. */
  takeAskedBy(model: Event, report: string): Event[] {
    const tools = this.byAsker.get(model)?.filter((tool) => !this.taken.has(tool)) ?? [];
    const isQuoted = ({ output }: Event): boolean =>
      output === undefined ? tools.length === 1 : report.includes(`${leavesOf(output)[0]?.value}`.trim().slice(0, 80));
    if (!tools.every(isQuoted)) return [];
    for (const tool of tools) this.taken.add(tool);
    return tools;
  }

  private nearest(key: string): Event | undefined {
    const queue = this.queues.get(key) ?? [];
    while (this.taken.has(queue[queue.length - 1])) pop(queue);
    let at = queue.length - 1;
    const together = queue[at]?.requestedBy;
    while (together && queue[at - 1]?.requestedBy === together && !this.taken.has(queue[at - 1])) at--;
    return queue[at];
  }
}

/** A Responses call has two ids, `fc_…` and `call_…`. An instrumentation may record one on the call, and the other on its result. */
function styleOf(id: string): string | undefined {
  return /^[a-z]{2,7}(?=[_-])/i.exec(id)?.[0];
}

/** The one call whose arguments a result repeats more of than any other's. */
function namedIn(result: string, calls: Event[]): Event | undefined {
  const repeated = calls.map(
    ({ input }) => leavesOf(input).filter(({ value }) => `${value}`.length > 2 && result.includes(`${value}`)).length,
  );
  const most = Math.max(...repeated);
  return repeated.indexOf(most) === repeated.lastIndexOf(most) ? calls[repeated.indexOf(most)] : undefined;
}
