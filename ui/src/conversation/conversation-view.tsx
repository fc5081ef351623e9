import "./conversation.css";
import type { RunEvent } from "@headwater/model";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { useConversationAround } from "../api/queries.ts";
import { Empty } from "../parts/states.tsx";
import { useRun } from "../run/run-context.ts";
import { TrailBar, useChosenTrail } from "./trail-bar.tsx";
import { TurnCard } from "./turn-card.tsx";

/** Every step in order. Only the steps in view are mounted, and only their windows of text are loaded. */
export function ConversationView(): ReactNode {
  const { report, selected } = useRun();
  const steps = useMemo(() => report.events.filter(({ step }) => step !== undefined), [report]);
  const chosen = useChosenTrail();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: steps.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 110,
    overscan: 6,
  });

  const step = selected?.step;
  const isLoaded = useConversationAround(report, step).isSuccess;
  useEffect(() => {
    if (step === undefined || !isLoaded) return;
    // A value that was just chosen stays under the pointer.
    const card = scroller.current?.querySelector(`[data-index="${step - 1}"]`);
    if (!card?.contains(document.activeElement)) virtual.scrollToIndex(step - 1, { align: "start" });
  }, [step, isLoaded, virtual]);

  if (steps.length === 0) return <Empty title="The run has no steps">“All events” lists what the trace holds.</Empty>;
  const opensRound = (event: RunEvent, place: number): boolean =>
    event.round !== undefined && event.round !== steps[place - 1]?.round;
  return (
    <section className="conversation" aria-label="Conversation">
      <div className="turns" ref={scroller}>
        <ol style={{ height: virtual.getTotalSize() }}>
          {virtual.getVirtualItems().map(({ index, start }) => (
            <li
              key={steps[index].id}
              ref={virtual.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={steps.length}
              style={{ top: start }}
            >
              {opensRound(steps[index], index) && <h2 className="round-start">Round {steps[index].round}</h2>}
              <TurnCard event={steps[index]} chosen={chosen} />
            </li>
          ))}
        </ol>
      </div>
      <TrailBar chosen={chosen} />
    </section>
  );
}
