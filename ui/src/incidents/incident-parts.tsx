import { type Incident, plural } from "@headwater/model";
import type { ReactNode } from "react";
import { Badge } from "../parts/badge.tsx";
import { sentenceCase } from "../words/format.ts";

const TONES = { rising: "bad", falling: "good", "no-clear-change": "plain" } as const;

export const OPINION_LABEL = "A model's opinion";

export function Trend({ incident: { trend, series, untimed, runs } }: { incident: Incident }): ReactNode {
  if (untimed === runs) return <span className="muted">No times in the source</span>;
  const most = Math.max(...series, 1);
  const bars = series.map((amount, at) => `M${at + 0.1} 1h0.8v${-amount / most}h-0.8z`).join("");
  return (
    <span className="row">
      <svg className="incident-spark" viewBox={`0 0 ${series.length} 1`} preserveAspectRatio="none" role="img">
        <title>{`Its runs over time: at most ${most} in one period`}</title>
        <path d={bars} />
      </svg>
      {trend ? (
        <Badge tone={TONES[trend]}>{sentenceCase(trend)}</Badge>
      ) : (
        <span className="muted">Cannot tell yet</span>
      )}
    </span>
  );
}

export function surfaceText(surface: string | undefined): string {
  return surface || "a failure with no error";
}

/** How much a lead says. */
export function alikeText({ runs, completedAlike }: Incident): string | undefined {
  return completedAlike === null ? undefined : `${runs} of ${plural(runs + completedAlike, "run")} like this failed.`;
}
