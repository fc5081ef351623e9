import type { EventPageQuery, RunEvent } from "@headwater/model";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, memo, type ReactNode, useCallback, useEffect, useRef } from "react";
import { useEventPages } from "../api/windows.ts";
import { useRun } from "./run-context.ts";
import { useIsNarrow } from "./use-narrow.ts";

const PAGE = 200;
/** On a narrow screen a row has two lines. */
const ROW_HEIGHT = { wide: 30, narrow: 50 };

interface Props {
  label: string;
  query: EventPageQuery;
  total: number;
  /** The 0-based row to bring into view. */
  reveal?: number;
  children(event: RunEvent): ReactNode;
}

/** Scrolling then draws only the rows that come into view. */
const Row = memo(({ event, draw }: { event: RunEvent; draw: Props["children"] }): ReactNode => draw(event));

/** The list is one stop: Tab goes on from its last row, or back from its first. The arrow keys move within it. */
function leaveOnTab({ key, shiftKey, currentTarget }: KeyboardEvent): void {
  if (key === "Tab") [...currentTarget.querySelectorAll("a")].at(shiftKey ? 0 : -1)?.focus({ preventScroll: true });
}

/** A list of any length that fetches and mounts only the rows in view. */
export function PagedEvents({ label, query, total, reveal, children }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const height = ROW_HEIGHT[useIsNarrow() ? "narrow" : "wide"];
  const virtual = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    // A new function makes it place the rows again.
    getItemKey: useCallback((index: number) => index * height, [height]),
    overscan: 12,
  });
  useEffect(() => {
    if (reveal !== undefined) virtual.scrollToIndex(reveal);
  }, [virtual, reveal]);

  const items = virtual.getVirtualItems();
  // Half a page on each side, so that steady scrolling finds its rows waiting.
  const nearby = items.flatMap(({ index }) => [index - PAGE / 2, index, index + PAGE / 2]);
  const numbers = [...new Set(nearby.filter((row) => row >= 0 && row < total).map((row) => Math.floor(row / PAGE)))];
  const pages = useEventPages(
    useRun().report,
    numbers.map((number) => ({ ...query, offset: number * PAGE, limit: PAGE })),
  );
  return (
    <div className="virtual-rows" ref={scroller} aria-busy={pages.some(({ isPending }) => isPending)}>
      <ul aria-label={label} onKeyDown={leaveOnTab} style={{ height: virtual.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const { data, error } = pages[numbers.indexOf(Math.floor(index / PAGE))];
          const event = data?.events[index % PAGE];
          return (
            <li key={index} aria-posinset={index + 1} aria-setsize={total} style={{ top: start, height }}>
              {event ? (
                <Row event={event} draw={children} />
              ) : (
                <p className="event-row clip muted">{error?.message ?? "Loading…"}</p>
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
