import type { GraphLink, GraphRow, GraphWindow, Hop } from "@headwater/model";
import { eventLine, eventTitle } from "@headwater/model";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import { Badge } from "../parts/badge.tsx";
import { EventMarks, StepNumber } from "../run/event-link.tsx";
import { selecting, useRun } from "../run/run-context.ts";
import { hopHref } from "../why/hop-link.tsx";
import { Edges } from "./edges.tsx";
import { FoldLabel, toggling } from "./fold.tsx";
import { indentOf, type Layout } from "./layout.ts";
import type { Viewport } from "./use-viewport.ts";

interface Props {
  layout: Layout;
  /** What it does not hold fades. */
  slice: GraphWindow["slice"];
  /** The row to keep in view. */
  centre: string | undefined;
  viewport: Viewport;
  pointed: GraphLink | undefined;
  onPoint(link: GraphLink | undefined): void;
}

const MOVES: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, Home: -Infinity, End: Infinity };

export function Drawing({ layout, slice, centre, viewport, pointed, onPoint }: Props): ReactNode {
  const { view, selected, href, go } = useRun();
  const { scale, scroller } = viewport;
  const { boxes, width, height } = layout;
  const centreBox = boxes.find(({ row }) => row.id === centre);
  const tabStop = centreBox ?? boxes[0];
  const nodes = useRef<HTMLOListElement>(null);
  const centreNode = useRef<HTMLAnchorElement>(null);

  // Only a move of the centre scrolls: a refresh must not pull the view from under the reader.
  const position = centreBox && `${centre} ${centreBox.x} ${centreBox.y}`;
  useEffect(() => {
    const node = centreNode.current;
    if (!position || !node || !scroller.current) return;
    const frame = scroller.current.getBoundingClientRect();
    const { top, bottom } = node.getBoundingClientRect();
    node.scrollIntoView({ block: top < frame.top || bottom > frame.bottom ? "center" : "nearest", inline: "nearest" });
  }, [position, scroller]);

  function move(press: KeyboardEvent, from: number): void {
    if (!(press.key in MOVES) || press.ctrlKey || press.metaKey || press.altKey) return;
    press.preventDefault();
    const to = Math.min(boxes.length - 1, Math.max(0, from + MOVES[press.key]));
    nodes.current?.querySelectorAll("a")[to].focus();
    if (!boxes[to].row.fold && !boxes[to].row.hop)
      go(selecting(boxes[to].row.id, view), { replace: view.event !== undefined });
  }

  return (
    <div className="graph-extent" style={{ width: width * scale, height: height * scale }}>
      <div className="graph" style={{ width, height, transform: `scale(${scale})` }}>
        <ol ref={nodes} aria-label="Steps">
          {boxes.map((box, place) => {
            const { row } = box;
            return (
              <li key={row.id} style={{ left: box.x, top: box.y, width: box.width, height: box.height }}>
                <Link
                  ref={box === centreBox ? centreNode : undefined}
                  className={row.fold ? "node fold" : "node"}
                  href={
                    row.hop
                      ? hopHref(row.hop)
                      : href(row.fold ? toggling(row, view, selected) : selecting(row.id, view))
                  }
                  title={row.hop?.text ?? eventLine(row.event)}
                  tabIndex={box === tabStop ? 0 : -1}
                  aria-current={row.id === view.event || undefined}
                  aria-expanded={row.fold?.open}
                  data-lane={row.fold || row.hop ? undefined : indentOf(row)}
                  data-slice={row.hop ? "elsewhere" : slice && (slice.rows[row.id] ?? "outside")}
                  data-pointed={pointed?.from === row.id || pointed?.to === row.id || undefined}
                  onKeyDown={(press) => move(press, place)}
                >
                  {row.hop ? (
                    <HopLabel hop={row.hop} />
                  ) : row.fold ? (
                    <FoldLabel event={row.event} fold={row.fold} />
                  ) : (
                    <StepLabel row={row} />
                  )}
                </Link>
              </li>
            );
          })}
        </ol>
        <Edges layout={layout} lit={slice && new Set(slice.links)} pointed={pointed} onPoint={onPoint} />
      </div>
    </div>
  );
}

function StepLabel({ row: { event } }: { row: GraphRow }): ReactNode {
  return (
    <>
      <StepNumber event={event} />
      <strong className="clip">{eventTitle(event)}</strong>
      <span className="line clip">{eventLine(event) || `${event.kind}, with no content`}</span>
      <span className="marks">
        <EventMarks event={event} />
      </span>
    </>
  );
}

function HopLabel({ hop: { writer, resource } }: { hop: Hop }): ReactNode {
  return (
    <>
      <Badge tone="info">Another run</Badge>
      <strong className="clip">{writer.run.name}</strong>
      <span className="line clip">
        step {writer.step}, {writer.name}, wrote {resource}
      </span>
    </>
  );
}
