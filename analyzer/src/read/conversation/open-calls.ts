import { pop, UndoableMap, UndoableSet } from "../../common/undo.ts";
import type { ToolResult } from "../dialects/messages.ts";
import type { Event } from "../event.ts";
import { leavesOf } from "../payloads.ts";

/** Tool calls whose results no model has been shown yet. */
export class OpenCalls {
  private readonly queues = new UndoableMap<string, Event[]>();
  private readonly byAsker = new UndoableMap<Event | undefined, Event[]>();
  private readonly taken = new UndoableSet<Event>();

  add(tool: Event): void {
    this.queues.append("any", tool);
    this.byAsker.append(tool.requestedBy, tool);
    this.queues.append(`name ${tool.name}`, tool);
    if (tool.callId) this.queues.append(`id ${tool.callId}`, tool);
  }

  /** The nearest open call that `result` can answer. Of calls asked for together, the first. */
  take(result: Pick<ToolResult, "id" | "name">): Event | undefined {
    const tool = this.nearest(`id ${result.id}`) ?? this.nearest(result.name ? `name ${result.name}` : "any");
    if (!tool || (result.id && tool.callId && tool.callId !== result.id)) return undefined;
    this.taken.add(tool);
    return tool;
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
