import { capitalized } from "@headwater/model";
import { type ReactNode, useEffect, useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import type { RunFilters } from "../url/run-filters.ts";

export type PartName = "cohorts" | "survival" | "scorecard";

interface Props {
  name: PartName;
  /** Its answer in a sentence. */
  answer: string;
  filters: RunFilters<"part">;
  children: ReactNode;
}

/** A part of the page that is one line until it is opened. The address says which one is open. */
export function Part({ name, answer, filters, children }: Props): ReactNode {
  const isOpen = filters.values.part === name;
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isOpen) section.current?.scrollIntoView({ block: "nearest" });
  }, [isOpen]);
  return (
    <section ref={section} className="trend-part card" aria-label={capitalized(name)}>
      <h2>
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => navigate(filters.href({ part: isOpen ? undefined : name }), { replace: true })}
        >
          {capitalized(name)}
        </button>
      </h2>
      <p>{answer}</p>
      {isOpen && <div className="trend-part-body">{children}</div>}
    </section>
  );
}

/** In place of a part that has nothing to show: what would fill it. */
export function Unfilled({ name, children }: { name: PartName; children: ReactNode }): ReactNode {
  return (
    <p className="trend-unfilled muted">
      <strong>{capitalized(name)}</strong> {children}
    </p>
  );
}

export function Piece({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, and the keyboard must reach it
    <section className="trend-piece" aria-label={title} tabIndex={0}>
      <h3>{title}</h3>
      {note && <p className="muted">{note}</p>}
      {children}
    </section>
  );
}
