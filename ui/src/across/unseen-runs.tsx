import { type UnseenRuns, unseenRunsGaps } from "@headwater/model";
import type { ReactNode } from "react";

export function UnseenRunsNotice({ runs }: { runs: UnseenRuns }): ReactNode {
  return unseenRunsGaps(runs).map(({ kind, message }) => (
    <p key={kind} className="notice" data-tone="warn">
      {message}
    </p>
  ));
}
