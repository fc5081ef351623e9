import { append } from "../collections.ts";
import type { ToolResult } from "../dialects/messages.ts";
import type { Event } from "../events/event.ts";

/** Tool calls whose results no model has been shown yet. */
export class OpenCalls {
  private readonly queues = new Map<string, Event[]>();
  private readonly taken = new Set<Event>();

  add(tool: Event): void {
    append(this.queues, "any", tool);
    append(this.queues, `name ${tool.name}`, tool);
    if (tool.callId) append(this.queues, `id ${tool.callId}`, tool);
  }

  /** The nearest open call that `result` can answer. Of calls asked for together, the first. */
  take(result: Pick<ToolResult, "id" | "name">): Event | undefined {
    const tool = this.nearest(`id ${result.id}`) ?? this.nearest(result.name ? `name ${result.name}` : "any");
    if (!tool || (result.id && tool.callId && tool.callId !== result.id)) return undefined;
    this.taken.add(tool);
    return tool;
  }

  private nearest(key: string): Event | undefined {
    const queue = this.queues.get(key) ?? [];
    while (this.taken.has(queue[queue.length - 1])) queue.pop();
    let at = queue.length - 1;
    const together = queue[at]?.requestedBy;
    while (together && queue[at - 1]?.requestedBy === together && !this.taken.has(queue[at - 1])) at--;
    return queue[at];
  }
}
