import type { Slice } from "@headwater/model";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import { EventMarks, StepNumber } from "../run/event-link.tsx";
import { selecting, useRun } from "../run/run-context.ts";
import { eventLine, eventTitle } from "../words/events.ts";
import type { Link as DrawnLink } from "./drawn-graph.ts";
import { Edges } from "./edges.tsx";
import { type Layout, laneOf } from "./layout.ts";
import type { Viewport } from "./use-viewport.ts";

/** What a slice holds. The rest of the graph fades. */
export interface Lighting {
  events: Map<string, Slice["events"][number]["membership"]>;
  edges: Set<string>;
}

interface Props {
  layout: Layout;
  lighting: Lighting | undefined;
  /** The step to keep in view. */
  centre: string | undefined;
  viewport: Viewport;
  pointed: DrawnLink | undefined;
  onPoint(link: DrawnLink | undefined): void;
}

const MOVES: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, Home: -Infinity, End: Infinity };

export function Drawing({ layout, lighting, centre, viewport, pointed, onPoint }: Props): ReactNode {
  const { view, selected, href, go } = useRun();
  const { scale, scroller } = viewport;
  const { boxes, width, height } = layout;
  const centreBox = boxes.find(({ event }) => event.id === centre);
  const tabStop = centreBox ?? boxes[0];
  const nodes = useRef<HTMLOListElement>(null);
  const centreNode = useRef<HTMLAnchorElement>(null);

  // Only a move of the centre scrolls: a refresh must not pull the view from under the reader.
  const position = centreBox && `${centre} ${centreBox.x} ${centreBox.y}`;
  useEffect(() => {
    const node = centreNode.current;
    if (!position || !node || !scroller.current) return;
    if (nodes.current?.contains(document.activeElement)) node.focus({ preventScroll: true });
    const frame = scroller.current.getBoundingClientRect();
    const { top, bottom } = node.getBoundingClientRect();
    node.scrollIntoView({ block: top < frame.top || bottom > frame.bottom ? "center" : "nearest", inline: "nearest" });
  }, [position, scroller]);

  function move(press: KeyboardEvent, from: number): void {
    if (!(press.key in MOVES) || press.ctrlKey || press.metaKey || press.altKey) return;
    press.preventDefault();
    const { event } = boxes[Math.min(boxes.length - 1, Math.max(0, from + MOVES[press.key]))];
    go(selecting(event.id, view), { replace: selected !== undefined });
  }

  return (
    <div className="graph-extent" style={{ width: width * scale, height: height * scale }}>
      <div className="graph" style={{ width, height, transform: `scale(${scale})` }}>
        <ol ref={nodes} aria-label="Steps">
          {boxes.map((box, place) => (
            <li key={box.event.id} style={{ left: box.x, top: box.y, width: box.width, height: box.height }}>
              <Link
                ref={box === centreBox ? centreNode : undefined}
                className="node"
                href={href(selecting(box.event.id, view))}
                title={eventLine(box.event)}
                tabIndex={box === tabStop ? 0 : -1}
                aria-current={box.event.id === selected?.id || undefined}
                data-lane={laneOf(box.event)}
                data-slice={lighting && (lighting.events.get(box.event.id) ?? "outside")}
                data-pointed={pointed?.from === box.event.id || pointed?.to === box.event.id || undefined}
                onKeyDown={(press) => move(press, place)}
              >
                <StepNumber event={box.event} />
                <strong className="clip">{eventTitle(box.event)}</strong>
                <span className="line clip">{eventLine(box.event) || `${box.event.kind}, with no content`}</span>
                <span className="marks">
                  <EventMarks event={box.event} />
                </span>
              </Link>
            </li>
          ))}
        </ol>
        <Edges layout={layout} lit={lighting?.edges} pointed={pointed} onPoint={onPoint} />
      </div>
    </div>
  );
}
