import "./conversation.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useEffect, useRef } from "react";
import { useConversationAround, useStepsAround } from "../api/windows.ts";
import { Empty } from "../parts/states.tsx";
import { useRun } from "../run/run-context.ts";
import { type ChosenTrail, TrailBar, useChosenTrail } from "./trail-bar.tsx";
import { TurnCard } from "./turn-card.tsx";

const USUAL_HEIGHT = 110;

/** Every step in order. Only the steps in view are mounted, and only their windows of text are loaded. */
export function ConversationView(): ReactNode {
  const { report, totals, selected } = useRun();
  const chosen = useChosenTrail();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: totals.steps,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_HEIGHT,
    overscan: 6,
  });

  const step = selected?.step;
  const isLoaded = [useConversationAround(report, step), useStepsAround(report, step)].every(
    ({ isSuccess }) => isSuccess,
  );
  useEffect(() => {
    if (step === undefined || !isLoaded) return;
    // A value that was just chosen stays under the pointer.
    const card = scroller.current?.querySelector(`[data-index="${step - 1}"]`);
    if (!card?.contains(document.activeElement)) virtual.scrollToIndex(step - 1, { align: "start" });
  }, [step, isLoaded, virtual]);

  if (totals.steps === 0) return <Empty title="The run has no steps">“Steps” lists what the trace holds.</Empty>;
  return (
    <section className="conversation" aria-label="Conversation">
      <div className="turns" ref={scroller}>
        <ol style={{ height: virtual.getTotalSize() }}>
          {virtual.getVirtualItems().map(({ index, start }) => (
            <li
              key={index}
              ref={virtual.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={totals.steps}
              style={{ top: start }}
            >
              <Step number={index + 1} chosen={chosen} />
            </li>
          ))}
        </ol>
      </div>
      <TrailBar chosen={chosen} />
    </section>
  );
}

const Step = memo(({ number, chosen }: { number: number; chosen: ChosenTrail | undefined }): ReactNode => {
  const { report } = useRun();
  const { data, error } = useStepsAround(report, number);
  // The card's text need not wait for its event.
  useConversationAround(report, number);
  const [before, event] = [number - 1, number].map((wanted) => data?.events.find(({ step }) => step === wanted));
  if (!event) {
    return (
      <p className="muted" style={{ height: USUAL_HEIGHT }} aria-busy={!error}>
        {error?.message ?? "Loading…"}
      </p>
    );
  }
  return (
    <>
      {event.round !== undefined && event.round !== before?.round && (
        <h2 className="round-start">Round {event.round}</h2>
      )}
      <TurnCard event={event} chosen={chosen} />
    </>
  );
});
