import { Downloads } from "../parts/downloads.tsx";
import "./slice.css";
import { type PagedEvent, plural, runHandle, type SliceSummary, type Verdict } from "@headwater/model";
import { type ReactNode, useMemo, useState } from "react";
import { runPath } from "../api/queries.ts";
import { Refusal } from "../api/request.ts";
import { useEventPage, useSliceSummary } from "../api/windows.ts";
import { Badge } from "../parts/badge.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { EventLink } from "../run/event-link.tsx";
import { EventRow } from "../run/event-row.tsx";
import { Gaps } from "../run/gaps.tsx";
import { PagedEvents } from "../run/paged-events.tsx";
import { useRun } from "../run/run-context.ts";
import type { Tone } from "../words/tone.ts";
import { SliceForm } from "./slice-form.tsx";

const FORMATS = [
  ["json", "JSON"],
  ["graphml", "GraphML"],
  ["gexf", "GEXF"],
  ["mermaid", "Mermaid"],
] as const;

const VERDICTS: [Verdict, string, Tone][] = [
  ["would-not-occur", "would not occur", "bad"],
  ["would-be-unauthorized", "would be unauthorized", "warn"],
  ["might-differ", "might differ", "warn"],
  ["has-alternative", "could use another source", "info"],
  ["unknown", "cannot be judged", "plain"],
  ["no-recorded-dependency", "with no recorded dependency", "plain"],
];

export function SliceView(): ReactNode {
  const { report, view } = useRun();
  const query = useMemo(() => new URLSearchParams(view.slice), [view.slice]);
  const answer = useSliceSummary(report, query);
  return (
    <section className="slice-view" aria-label="Slice builder">
      <SliceForm query={query} />
      {answer.error instanceof Refusal ? (
        <p className="notice" data-tone="warn" role="alert">
          {answer.error.message} Change the query, and slice again.
        </p>
      ) : (
        <Loaded query={answer} what="the slice">
          {(slice) => <Result key={`${query}`} slice={slice} query={query} />}
        </Loaded>
      )}
    </section>
  );
}

function Result({ slice, query }: { slice: SliceSummary; query: URLSearchParams }): ReactNode {
  const { report } = useRun();
  const unjudged = slice.counterfactual?.steps.unknown ?? 0;
  const [listsUnjudged, setListsUnjudged] = useState(false);
  const files = FORMATS.map(([format, label]) => ({
    label,
    path: `${runPath(runHandle(report.run))}/slice${format === "json" ? "" : `/${format}`}?${query}`,
    fileName: `slice.${format}`,
  }));
  return (
    <>
      <header className="slice-answer">
        <Answer slice={slice} />
        {unjudged > 0 && (
          <label className="tick">
            <input
              type="checkbox"
              checked={listsUnjudged}
              onChange={({ target }) => setListsUnjudged(target.checked)}
            />
            List the steps that cannot be judged
          </label>
        )}
        <Downloads lead="Export (only JSON carries the gaps)" files={files} />
      </header>
      <div className="slice-gaps">
        {slice.gaps.length > 0 ? (
          <Gaps gaps={slice.gaps} />
        ) : (
          <p className="notice gaps" data-tone="plain">
            No gap was found in this part of the trace.
          </p>
        )}
        {slice.gaps.length < slice.totalGaps && (
          <p className="muted">
            These are the first {slice.gaps.length} of {plural(slice.totalGaps, "gap")}. The JSON export has them all.
          </p>
        )}
      </div>
      {listsUnjudged && unjudged > 0 ? (
        <Members key="unknown" query={query} total={unjudged} verdict="unknown" />
      ) : slice.events > 0 ? (
        <Members query={query} total={slice.events} />
      ) : (
        <Empty title="No step meets every part of the query">Leave a part out, or use * for any text in a name.</Empty>
      )}
    </>
  );
}

function Answer({ slice }: { slice: SliceSummary }): ReactNode {
  const { totals } = useRun();
  const { query, counterfactual, selectedSteps: steps, contextEvents: context } = slice;
  if (counterfactual) {
    const tally = VERDICTS.flatMap(([verdict, words]) => {
      const amount = counterfactual.steps[verdict] ?? 0;
      return amount > 0 ? `${plural(amount, "step")} ${words}` : [];
    });
    return (
      <>
        <h2>
          Without <EventLink id={`${query.without}`} />: {tally.join("; ") || "no other step meets the query"}
        </h2>
        <p className="muted">{counterfactual.note}</p>
      </>
    );
  }
  const others = slice.events - steps - context;
  return (
    <>
      <h2>
        {steps.toLocaleString("en")} of {plural(totals.steps, "step")}
        {others > 0 && ` and ${plural(others, "other event")}`}
        {query.impact !== undefined && (
          <>
            {" "}
            that follow from <EventLink id={`${query.impact}`} />
          </>
        )}
        {query.causes !== undefined && (
          <>
            {" "}
            on the way to <EventLink id={`${query.causes}`} />
          </>
        )}
      </h2>
      {context > 0 && (
        <p className="muted">
          With {context.toLocaleString("en")} more as context: authority, earlier attempts, or checks that found fault.
        </p>
      )}
    </>
  );
}

function Members({ query, total, verdict }: { query: URLSearchParams; total: number; verdict?: Verdict }): ReactNode {
  const { report, view } = useRun();
  const members = { slice: `?${query}`, verdict };
  const found = useEventPage(report, view.event === undefined ? undefined : { ...members, id: view.event });
  const label = verdict ? "Steps that cannot be judged" : "Steps in the slice";
  return (
    <PagedEvents label={label} query={members} total={total} reveal={found.data?.place}>
      {(event: PagedEvent) => {
        const judged = VERDICTS.find(([name]) => name === event.verdict);
        return (
          <EventRow event={event}>
            {event.membership === "context" && <Badge tone="plain">Context</Badge>}
            {judged && event.membership !== "context" && <Badge tone={judged[2]}>{judged[1]}</Badge>}
          </EventRow>
        );
      }}
    </PagedEvents>
  );
}
