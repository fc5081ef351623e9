import type { Gap } from "@headwater/model";
import type { ReactNode } from "react";
import { useFirstFew } from "../parts/first-few.tsx";
import { EventLinks } from "./event-link.tsx";

export function Gaps({ gaps }: { gaps: Gap[] }): ReactNode {
  const [shown, more] = useFirstFew(gaps, 5);
  if (gaps.length === 0) return null;
  return (
    <section className="notice gaps" data-tone="plain" aria-label="Gaps in the trace">
      <h3>Gaps in the trace</h3>
      <ul>
        {shown.map((gap) => (
          <li key={gap.message + gap.events[0]}>
            {gap.message} <EventLinks ids={gap.events} few={3} />
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}
