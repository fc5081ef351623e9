import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useRef } from "react";
import { recall, remember } from "../url/visit.ts";

interface Props<T> {
  label: string;
  rows: T[];
  rowHeight: number;
  children(row: T): ReactNode;
}

/** A list that fills its parent and mounts only the rows in view. */
export function VirtualRows<T extends { id: string }>({ label, rows, rowHeight, children }: Props<T>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
    initialOffset: () => recall(`scroll ${label}`) ?? 0,
  });
  return (
    <div
      className="virtual-rows"
      ref={scroller}
      onScroll={({ currentTarget }) => remember(`scroll ${label}`, currentTarget.scrollTop)}
    >
      <ul aria-label={label} style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => (
          <li
            key={rows[index].id}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            style={{ top: start, height: rowHeight }}
          >
            {children(rows[index])}
          </li>
        ))}
      </ul>
    </div>
  );
}
