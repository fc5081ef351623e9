import "./findings.css";
import { type Quote, reviewWords, runHandle } from "@headwater/model";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queryClient, runPath } from "../api/queries.ts";
import { request } from "../api/request.ts";
import { useMay, useSession } from "../api/session.ts";
import { EventLink } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";

/** The words that a finding of the judge's rests on. */
export function Quotes({ quotes }: { quotes: Quote[] }): ReactNode {
  return (
    <div className="quotes">
      {quotes.map(({ event, text }) => (
        <blockquote key={event + text}>
          <EventLink id={event} /> <q>{text}</q>
        </blockquote>
      ))}
    </div>
  );
}

/** It takes no room on a server that has no judge, unless the run came with a review. */
export function JudgeReview(): ReactNode {
  const { run, review } = useRun().report;
  const judge = useSession()?.judge;
  const mayAsk = useMay("review");
  const asking = useMutation({
    mutationFn: () => request(`${runPath(runHandle(run))}/review`, { method: "POST" }),
    onSuccess: () => queryClient.invalidateQueries(),
  });
  if (!judge && !review) return null;
  return (
    <section aria-label="The judge">
      <h3>The judge</h3>
      <p role="status">{asking.isPending ? `${judge} is reading the run…` : reviewWords(review)}</p>
      {judge && mayAsk && !(review?.isCurrent && review.model === judge) && (
        <button type="button" disabled={asking.isPending} onClick={() => asking.mutate()}>
          Send it to {judge} for review
        </button>
      )}
      {asking.error && (
        <p className="notice" data-tone="bad" role="alert">
          {asking.error.message}
        </p>
      )}
    </section>
  );
}
